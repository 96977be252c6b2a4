package project

import (
	"strings"
	"unicode"
)

// IsPackageName reports whether a registry could hold a package of that name. It allows capitals, which old packages have.
func IsPackageName(name string) bool {
	if scoped, isScoped := strings.CutPrefix(name, "@"); isScoped {
		scope, rest, _ := strings.Cut(scoped, "/")
		return isNamePart(scope) && isNamePart(rest)
	}
	return isNamePart(name)
}

func isNamePart(part string) bool {
	return part != "" && !strings.ContainsFunc(part, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.~!", r)
	})
}
