package policy

import (
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// defaultMinAge is how long a release counts as fresh, unless min-age says.
const defaultMinAge = 3 * day

// ParseAge reads a length of time that is not negative, such as 7d, 2w, 12h or 0.
func ParseAge(text string) (time.Duration, bool) {
	d, err := time.ParseDuration(text)
	for suffix, unit := range map[string]time.Duration{"d": day, "w": 7 * day} {
		if number, ok := strings.CutSuffix(text, suffix); ok {
			// Read as hours, so that an overflow is refused.
			if d, err = time.ParseDuration(number + "h"); err == nil {
				d, err = time.ParseDuration(strconv.FormatFloat(d.Hours()*unit.Hours(), 'f', -1, 64) + "h")
			}
		}
	}
	return d, err == nil && d >= 0
}

// minAge is the key min-age. text is empty if it is not given.
type minAge struct {
	text   string
	length time.Duration
}

// MinAge returns how long a release counts as fresh.
func (p Policy) MinAge() time.Duration {
	if p.minAge.text == "" {
		return defaultMinAge
	}
	return p.minAge.length
}
