package report

import (
	"strings"

	"github.com/github/go-spdx/v2/spdxexp/spdxlicenses"

	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

type licenseKind int

const (
	noLicense licenseKind = iota
	// licenseID is one of SPDX's list, such as MIT.
	licenseID
	// licenseExpression joins several, such as (MIT OR Apache-2.0).
	licenseExpression
	// licenseInWords is anything else, such as UNLICENSED, BSD or SEE LICENSE IN terms.md.
	licenseInWords
)

type license struct {
	kind licenseKind
	text string
}

// readLicense mends letter case and spacing, and guesses at nothing else: "BSD" could be any of a dozen.
func readLicense(stated string) license {
	const longest = 1024
	text := render.Clip(strings.TrimSpace(plaintext.Line(stated)), longest)
	if text == "" {
		return license{}
	}
	if id, isListed := listedLicense(text); isListed {
		return license{licenseID, id}
	}
	if expression, isValid := spelledExpression(text); isValid {
		return license{licenseExpression, expression}
	}
	return license{licenseInWords, text}
}

func listedLicense(word string) (id string, isListed bool) {
	if isListed, id = spdxlicenses.IsActiveLicense(word); !isListed {
		isListed, id = spdxlicenses.IsDeprecatedLicense(word)
	}
	return id, isListed
}

// spelledExpression checks text against SPDX's grammar, and spells its words as SPDX does. The library's
// parser would rewrite the expression, which should stay as its author and npm give it.
func spelledExpression(text string) (expression string, isValid bool) {
	const (
		wantsOperand = iota
		wantsException
		afterLicense
		afterOperand
	)
	state, depth := wantsOperand, 0
	words := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(text))
	for i, word := range words {
		bare, orLater := strings.CutSuffix(word, "+")
		id, isListed := listedLicense(bare)
		isException, exception := spdxlicenses.IsException(word)
		hasOperand := state == afterLicense || state == afterOperand
		switch operator := strings.ToUpper(word); {
		case state == wantsOperand && word == "(":
			depth++
		case state == wantsOperand && isListed && orLater:
			words[i], state = id+"+", afterLicense
		case state == wantsOperand && isListed:
			words[i], state = id, afterLicense
		case state == afterLicense && operator == "WITH":
			words[i], state = operator, wantsException
		case state == wantsException && isException:
			words[i], state = exception, afterOperand
		case hasOperand && (operator == "AND" || operator == "OR"):
			words[i], state = operator, wantsOperand
		case hasOperand && word == ")" && depth > 0:
			depth, state = depth-1, afterOperand
		default:
			return "", false
		}
	}
	expression = strings.NewReplacer("( ", "(", " )", ")").Replace(strings.Join(words, " "))
	return expression, depth == 0 && (state == afterLicense || state == afterOperand)
}
