package syntax

import (
	"strconv"
	"strings"
)

func numberText(token string) string {
	token = strings.TrimSuffix(strings.ReplaceAll(token, "_", ""), "n")
	if whole, err := strconv.ParseInt(token, 0, 64); err == nil {
		return strconv.FormatInt(whole, 10)
	}
	number, _ := strconv.ParseFloat(token, 64)
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// unquote gives the text of a string token, and any other token as it is.
func unquote(token []byte) string {
	if len(token) < 2 || token[0] != '"' && token[0] != '\'' {
		return string(token)
	}
	return unescape(string(token[1 : len(token)-1]))
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return strings.ReplaceAll(text, AnyKey, " ")
	}
	var out strings.Builder
	for {
		plain, escape, found := strings.Cut(text, `\`)
		out.WriteString(plain)
		if !found || escape == "" {
			return strings.ReplaceAll(out.String(), AnyKey, " ")
		}
		if end := strings.IndexByte(escape[:min(len(escape), 10)], '}'); strings.HasPrefix(escape, "u{") && end > 0 {
			point, _ := strconv.ParseInt(escape[2:end], 16, 32)
			out.WriteRune(rune(point))
			text = escape[end+1:]
		} else if r, _, rest, err := strconv.UnquoteChar(text[len(plain):], 0); err == nil {
			out.WriteRune(r)
			text = rest
		} else {
			// A backslash before a line break joins the lines; before anything else it is dropped.
			out.WriteString(strings.Trim(escape[:1], "\r\n"))
			text = strings.TrimPrefix(escape[1:], "\n")
		}
	}
}
