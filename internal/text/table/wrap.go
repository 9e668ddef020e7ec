package table

import "strings"

// EmailWidth is the width that mail readers leave alone.
const EmailWidth = 72

// Wrap breaks text at spaces to fit an email, and indents the lines after the first.
func Wrap(text string) string {
	var out, line string
	for word := range strings.FieldsSeq(text) {
		switch {
		case line == "":
			line = word
		case len(line)+len(word) >= EmailWidth:
			out, line = out+line+"\n", "  "+word
		default:
			line += " " + word
		}
	}
	return out + line
}
