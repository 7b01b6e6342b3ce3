package report

import "strings"

// CI runners obey ##[, ##vso[ or ##teamcity[ anywhere in a line of their log.
func runnerEscapes(bracket string) *strings.Replacer {
	return strings.NewReplacer("##[", "##"+bracket, "##vso[", "##vso"+bracket, "##teamcity[", "##teamcity"+bracket)
}

var inertText, inertJSON = runnerEscapes(`\[`), runnerEscapes(`\u005b`)

// Inert returns text that holds no command to a CI runner.
func Inert(text string) string { return escaped(inertText, text) }

// InertJSON is Inert for encoded JSON, whose values it leaves as they are.
func InertJSON(text string) string { return escaped(inertJSON, text) }

func escaped(escapes *strings.Replacer, text string) string {
	if !strings.Contains(text, "##") {
		return text
	}
	return escapes.Replace(text)
}
