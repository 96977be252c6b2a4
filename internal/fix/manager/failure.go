package manager

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
)

// runError is a run that ended badly, with all that it printed.
type runError struct {
	command string
	output  string
	cause   error
}

func (e *runError) Error() string {
	return fmt.Sprintf("%s failed: %s", e.command, summarize(e.output, e.cause))
}

// Mentions reports whether a failed run printed any of the phrases, in any case.
func Mentions(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*runError](err)
	for i := 0; ok && i < len(phrases); i++ {
		if strings.Contains(strings.ToLower(failure.output), strings.ToLower(phrases[i])) {
			return true
		}
	}
	return false
}

// IsUnreachable reports whether a run failed for want of the registry.
func IsUnreachable(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || Mentions(err, "ECONNREFUSED", "ECONNRESET", "ENOTFOUND", "EAI_AGAIN", "ETIMEDOUT",
		"ConnectionRefused", "connection refused", "error sending request", "trouble with your network", "FailedToOpenSocket")
}

// IsUnauthorized reports whether a run failed for want of credentials.
func IsUnauthorized(err error) bool { return Mentions(err, "401 Unauthorized", "YN0033", "YN0041") }

// IsTooNew reports whether a run failed on the manager's minimum release age.
func IsTooNew(err error) bool {
	return Mentions(err, "with a date before", "NO_MATURE_MATCHING_VERSION", "minimumReleaseAge", "minimum-release-age", " quarantined")
}

// summarize picks the lines of a manager's output that say what went wrong. They
// may end up in a pull request, so credentials in addresses are left out.
func summarize(output string, cause error) string {
	output = regexp.MustCompile(`\x1b\[[0-9;]*m|(//)[^/\s@]+@`).ReplaceAllString(output, "$1")
	noise := regexp.MustCompile(`(?i)^(npm (warn|notice)|\[?warn|info |progress|resolv|` +
		`yarn \w+ v|bun \w+ v|\[\d/\d\]|at |[{}]|"|➤ YN00(00|87))|` +
		`complete log|^npm error( (code|errno|syscall) .*)?$`)
	prefix := regexp.MustCompile(`^(npm (error|ERR!)|error:?|Error:|[➤×│╰─▶ ]+)\s*`)
	var lines []string
	for line := range strings.Lines(output) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && !noise.MatchString(line) && len(lines) < 4 {
			lines = append(lines, prefix.ReplaceAllString(line, ""))
		}
	}
	// With --json, Yarn and pnpm 12 give the reason only as a field.
	field := regexp.MustCompile(`"(?:message|type":"error".*"data)": ?("(?:[^"\\]|\\.)*")`).FindStringSubmatch(output)
	if message := ""; len(lines) == 0 && field != nil && json.Unmarshal([]byte(field[1]), &message, lenient) == nil {
		lines = strings.Fields(message)
	}
	summary := []rune(strings.Join(lines, " "))
	if len(summary) == 0 {
		summary = []rune(strings.Join(strings.Fields(output), " "))
	}
	if len(summary) == 0 {
		return cause.Error()
	}
	if len(summary) > 300 {
		return string(summary[:300]) + "…"
	}
	return string(summary)
}
