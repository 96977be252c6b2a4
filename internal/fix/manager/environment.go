package manager

import (
	"maps"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// Environment is what a package manager is given of fscan's own variables.
type Environment map[string]string

// ParseEnvironment reads a list such as os.Environ gives.
func ParseEnvironment(environ []string) Environment {
	env := Environment{}
	for _, entry := range environ {
		if name, value, ok := strings.Cut(entry, "="); ok && name != "" {
			env[name] = value
		}
	}
	return env
}

// lookup ignores case, as Windows and npm do.
func (env Environment) lookup(name string) (string, bool) {
	if value, ok := env[name]; ok {
		return value, true
	}
	for key, value := range env {
		if strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

// Home returns the user's home folder.
func (env Environment) Home() string {
	if home := env["HOME"]; home != "" {
		return filepath.Clean(home)
	}
	home, _ := env.lookup("USERPROFILE")
	return home
}

// force sets a variable, in place of any that differs only in case.
func (env Environment) force(name, value string) {
	maps.DeleteFunc(env, func(key, _ string) bool { return strings.EqualFold(key, name) })
	env[name] = value
}

// suggest sets a variable unless the user has.
func (env Environment) suggest(name, value string) {
	if _, ok := env.lookup(name); !ok {
		env[name] = value
	}
}

func (env Environment) list() []string {
	var list []string
	for name, value := range env {
		list = append(list, name+"="+value)
	}
	slices.Sort(list)
	return list
}

// isSystemVariable reports whether a variable only says where things are.
func isSystemVariable(name string) bool {
	switch name = strings.ToUpper(name); name {
	case "PATH", "HOME", "USER", "LOGNAME", "TMPDIR", "TMP", "TEMP", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH",
		"USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES",
		"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT",
		"NODE_EXTRA_CA_CERTS", "NODE_USE_SYSTEM_CA", "SSL_CERT_FILE", "SSL_CERT_DIR", "NO_PROXY", "SSH_AUTH_SOCK",
		"NVM_DIR", "VOLTA_HOME", "FNM_DIR", "ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR", "NODENV_ROOT":
		return true
	}
	return strings.HasPrefix(name, "XDG_")
}

// isManagerVariable reports whether a variable configures a package manager.
func isManagerVariable(name, program string) bool {
	name = strings.ToUpper(name)
	return name == "HTTP_PROXY" || name == "HTTPS_PROXY" || name == "ALL_PROXY" ||
		strings.HasPrefix(name, "NPM_CONFIG_") || strings.HasPrefix(name, "COREPACK_") ||
		program != "npm" && strings.HasPrefix(name, strings.ToUpper(program)+"_")
}

// ForManager keeps what the manager needs: system variables, its own settings,
// those that the user's configuration names, and those in passed.
//
// A project's configuration can pair its own host with any variable, so one that
// it names is withheld. As a credential it becomes empty; anywhere else an empty
// value could change the registry, and that is an error.
func (env Environment) ForManager(box *Sandbox, passed []string) (kept Environment, withheld []string, err error) {
	env = maps.Clone(env)
	env.forgetProject(box)
	wanted, inFiles := slices.Clone(passed), box.fileVariables()
	// The project's files may give a variable that the user passes, or that is only a token in the user's settings.
	fromFile := func(name string) {
		if value, ok := inFiles[name]; ok && env[name] == "" {
			env[name] = value
		}
	}
	for _, name := range passed {
		fromFile(name)
	}
	for _, file := range env.userSettings() {
		text, _ := atomicfile.ReadIfPresent(file) // The manager reports what it cannot read.
		for line := range strings.Lines(string(text)) {
			for _, name := range variablesIn(line) {
				if wanted = append(wanted, name); isCredential(line, name) {
					fromFile(name)
				}
			}
		}
	}
	kept = Environment{}
	for name, value := range env {
		if isSystemVariable(name) || isManagerVariable(name, box.manager.Program) || slices.Contains(wanted, name) {
			kept[name] = value
		}
	}
	for _, file := range slices.Sorted(maps.Keys(box.safe)) {
		for line := range strings.Lines(unescape(string(box.safe[file]))) {
			for _, name := range variablesIn(line) {
				// For pnpm, $name without braces is an override's reference to a dependency.
				isReference := filepath.Base(file) == project.PNPMSettings && !strings.Contains(line, "${")
				_, isSet := env.lookup(name)
				if !isSet && inFiles[name] == "" || isReference || isSystemVariable(name) || slices.Contains(passed, name) {
					continue
				}
				if !isCredential(line, name) {
					return nil, nil, refusal.New(refusal.Withheld, "If you trust that file, "+box.HowToPass(name)+".",
						"The project's %s uses $%s, and fscan does not hand variables to a project's own settings.",
						filepath.Base(file), name)
				}
				kept.force(name, "")
				withheld = append(withheld, name)
			}
		}
	}
	slices.Sort(withheld)
	return kept, slices.Compact(withheld), nil
}

// HowToPass says how to let the manager use variables that the project's settings name.
func (s *Sandbox) HowToPass(names ...string) string {
	flags := "pass --pass-env " + strings.Join(names, " --pass-env ")
	if s.manager.Program != "pnpm" {
		return flags
	}
	return "copy any registry or token with a variable to your own ~/.npmrc, since pnpm ignores those in a project, and " + flags
}

// forgetProject removes what npx and npm run pass on from the project: its settings
// as variables, and its programs on PATH.
func (env Environment) forgetProject(box *Sandbox) {
	if _, byScript := env["npm_execpath"]; byScript {
		maps.DeleteFunc(env, func(name, _ string) bool {
			_, setting, ok := strings.Cut(name, "npm_config_")
			return ok && isListed(strings.Join(box.dropped, " "), strings.ReplaceAll(setting, "_", "-"))
		})
	}
	if list, ok := env.lookup("PATH"); ok {
		folders := slices.DeleteFunc(filepath.SplitList(list), func(dir string) bool {
			return strings.HasSuffix(filepath.ToSlash(dir), "node_modules/.bin") && isWithin(box.original(box.root), dir)
		})
		env.force("PATH", strings.Join(folders, string(filepath.ListSeparator)))
	}
}

// userSettings lists the places where a user, not a project, configures a manager.
func (env Environment) userSettings() []string {
	var paths []string
	for _, name := range []string{"npm_config_userconfig", "npm_config_globalconfig"} {
		if file, ok := env.lookup(name); ok {
			paths = append(paths, file)
		}
	}
	add := func(dir string, names ...string) {
		for i := 0; dir != "" && i < len(names); i++ {
			paths = append(paths, filepath.Join(dir, names[i]))
		}
	}
	add(env.Home(), ".npmrc", ".yarnrc", project.BerrySettings, ".bunfig.toml")
	add(env["XDG_CONFIG_HOME"], ".npmrc", ".bunfig.toml")
	add(env.pnpmConfigDir(), "rc", "auth.ini", "config.yaml")
	return paths
}

// pnpmConfigDir returns the folder of pnpm's global settings, or "".
func (env Environment) pnpmConfigDir() string {
	local, _ := env.lookup("LOCALAPPDATA")
	switch {
	case env["XDG_CONFIG_HOME"] != "":
		return filepath.Join(env["XDG_CONFIG_HOME"], "pnpm")
	case runtime.GOOS == "windows" && local != "":
		return filepath.Join(local, "pnpm", "config")
	case env.Home() == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(env.Home(), "Library", "Preferences", "pnpm")
	}
	return filepath.Join(env.Home(), ".config", "pnpm")
}

// variablesIn returns the names in a line's ${NAME} and, as bun allows, $NAME.
// npm takes any characters between the braces; Yarn ends the name at a default.
func variablesIn(line string) []string {
	var names []string
	for _, rest := range strings.Split(line, "$")[1:] {
		rest, braced := strings.CutPrefix(rest, "{")
		if whole, _, closed := strings.Cut(rest, "}"); braced && closed {
			names = append(names, strings.TrimSuffix(whole, "?"))
		}
		end := strings.IndexFunc(rest+" ", func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		names = append(names, rest[:end])
	}
	return slices.Compact(names)
}

// unescape spells out the escapes by which a quoted string could hide a variable.
func unescape(text string) string {
	escape := regexp.MustCompile(`\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|/|\r?\n\s*)`)
	return escape.ReplaceAllStringFunc(text, func(match string) string {
		if code, err := strconv.ParseUint(match[2:], 16, 31); err == nil {
			return string(rune(code))
		}
		return strings.TrimSpace(match[1:])
	})
}

// isCredential reports whether every use of the variable in the line is the
// whole value of a token, a password or a user name.
func isCredential(line, name string) bool {
	credential := regexp.MustCompile(`(?i)(token|auth|ident|password|username)["']?\s*[=:]?\s*["']?\$\{?` + regexp.QuoteMeta(name) + `\b`)
	return !slices.Contains(variablesIn(credential.ReplaceAllString(line, "x")), name)
}
