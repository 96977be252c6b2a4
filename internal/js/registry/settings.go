// Package registry asks npm registries what they say of a release.
//
// Only the user's own npm settings choose a host or a token. All other settings, the
// scanned project's among them, can do no more than keep a name from being asked about.
package registry

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// settings is what the user has set for npm, and where their other settings route packages.
type settings struct {
	getenv func(string) string
	// scanned are the folders whose files are never the user's own.
	scanned []string
	// ownPrefixes begin the variables that the user set, and derivedPrefixes those that
	// a package manager may have made from the project's .npmrc.
	ownPrefixes, derivedPrefixes []string
	// npmrc is the user's own file, with its variables expanded. err is set if it cannot be read.
	npmrc map[string]string
	err   error
	// others holds the routes of each further file or variable.
	others [][]project.Route
	// isRead holds the files that npmrc and others came from.
	isRead map[string]bool
}

func readSettings(getenv func(string) string, scanned []string) *settings {
	s := &settings{getenv: getenv, scanned: scanned, npmrc: map[string]string{}, isRead: map[string]bool{}}
	s.ownPrefixes = []string{"npm_config_", "NPM_CONFIG_"}
	if s.isRunByManager() {
		// Managers write their settings in lower case, which Windows does not tell apart.
		s.ownPrefixes, s.derivedPrefixes = s.ownPrefixes[1:], s.ownPrefixes[:1]
		if runtime.GOOS == "windows" {
			s.ownPrefixes = nil
		}
	}
	file := cmp.Or(s.variable(s.ownPrefixes, "userconfig"), "~/"+project.NPMSettings)
	if file = s.inHome(file); s.isUsers(file) {
		s.readOwn(file)
	} else {
		s.readOther(file, project.NPMSettings)
	}
	s.readOtherManagers()
	return s
}

func (s *settings) isRunByManager() bool {
	return cmp.Or(s.getenv("npm_execpath"), s.getenv("npm_command"), s.getenv("npm_lifecycle_event"), s.getenv("npm_config_user_agent")) != ""
}

// inHome replaces a leading "~". Without a home, such a path is empty.
func (s *settings) inHome(file string) string {
	rest, isInHome := strings.CutPrefix(file, "~/")
	if !isInHome {
		return file
	}
	home := s.getenv("HOME")
	if runtime.GOOS == "windows" {
		home = cmp.Or(home, s.getenv("USERPROFILE"))
	}
	if home == "" {
		return ""
	}
	return filepath.Join(home, rest)
}

// isUsers reports whether a file is beyond the reach of what is scanned. The home folder may not be.
func (s *settings) isUsers(file string) bool {
	return filepath.IsAbs(file) && !slices.ContainsFunc(s.scanned, func(folder string) bool {
		return slices.ContainsFunc(append(paths.FoldersAbove(file), file), func(step string) bool {
			_, isInside := paths.Within(paths.Resolved(folder), paths.Resolved(step))
			return isInside
		})
	})
}

// readDocument reads a file of any name that has the form of a settings file. An absent one is empty.
func readDocument(file, form string) (doctree.Node, error) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return doctree.Node{}, nil
	}
	text, err := textfile.ReadUpTo(os.DirFS(filepath.Dir(file)), filepath.Base(file), project.MaxSettingsSize)
	if err != nil {
		return doctree.Node{}, err
	}
	return project.Parse(form, text)
}

func (s *settings) readOwn(file string) {
	s.isRead[paths.Resolved(file)] = true
	document, err := readDocument(file, project.NPMSettings)
	if err != nil {
		s.err = fmt.Errorf("%s cannot be read: %w", file, err)
	}
	for setting := range document.All() {
		s.npmrc[s.expand(setting.Key())] = s.expand(setting.Text())
	}
}

// reference matches ${NAME}, npm's ${NAME?} and Yarn's ${NAME:-default}.
var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)(\?|:?-([^}]*))?\}`) })

// expand fills in variables. It is for the user's own files only. As in npm, an unset one stays.
func (s *settings) expand(text string) string {
	return reference().ReplaceAllStringFunc(text, func(whole string) string {
		parts := reference().FindStringSubmatch(whole)
		value, mayBeUnset, fallback := s.getenv(parts[1]), parts[2] != "", parts[3]
		if mayBeUnset {
			return cmp.Or(value, fallback)
		}
		return cmp.Or(value, whole)
	})
}

func (s *settings) variable(prefixes []string, key string) string {
	for _, prefix := range prefixes {
		if value := cmp.Or(s.getenv(prefix+key), s.getenv(prefix+strings.ToUpper(key))); value != "" {
			return value
		}
	}
	return ""
}

// get returns one of the user's own npm settings.
func (s *settings) get(key string) string {
	return cmp.Or(s.variable(s.ownPrefixes, key), s.npmrc[key])
}

// authorization returns the header for an address: that of its own user and password, or
// else the user's credentials for the longest path that leads to it.
func (s *settings) authorization(address *url.URL) string {
	if password, has := address.User.Password(); has {
		return basic(address.User.Username(), password)
	}
	for place := "//" + address.Host + address.EscapedPath(); place != "/"; place = place[:strings.LastIndexByte(place, '/')] {
		if header := cmp.Or(s.credentials(place+"/"), s.credentials(place)); header != "" {
			return header
		}
	}
	return ""
}

func (s *settings) credentials(place string) string {
	get := func(key string) string {
		if value := s.get(place + ":" + key); !strings.Contains(value, "${") {
			return value
		}
		return "" // Its variable is not set.
	}
	if token := get("_authToken"); token != "" {
		return "Bearer " + token
	}
	if pair := get("_auth"); pair != "" {
		return "Basic " + pair
	}
	if password, err := base64.StdEncoding.DecodeString(get("_password")); err == nil && len(password) > 0 {
		return basic(get("username"), string(password))
	}
	return ""
}

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}
