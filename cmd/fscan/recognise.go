package main

import (
	"io"
	"os"
	"regexp"
	"slices"
)

// reportStarts match how fscan begins each format that names its writer.
var reportStarts = []string{
	`\A\{\s*"schemaVersion":\s*\d+,\s*"complete":`,             // json
	`(?s)\A\{.*"driver":\s*\{\s*"name":\s*"fscan"`,             // sarif
	`(?s)\A\{.*"analyzer":\s*\{\s*"id":\s*"fscan"`,             // gitlab
	`(?s)\A\{.*"CycloneDX".*"tools":[^\]]*"name":\s*"fscan"`,   // cyclonedx
	`(?s)\A\{\s*"spdxVersion".*"Tool: fscan-`,                  // spdx
	`\A\{[^{]*"https://openvex[^{]*"tooling":\s*"fscan `,       // openvex
	`(?is)\A<!doctype html>.*<div class="masthead"><h1>fscan `, // html
	`\A## \S+ fscan\n\n\*\*`,                                   // markdown
}

// reportEnd matches the verdict and the data's age, with which the console and github formats end.
const reportEnd = `(?m)^(Clean|Passed|Incomplete|Failed): .*finding.*\n( .*\n)*Advisor.*\n(.+\n){0,5}\z`

// holdsReport reports whether a file is a report that fscan wrote, in any format.
func holdsReport(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	// This is enough to get past the page's styles.
	const window = 128 << 10
	matches := func(pattern string, offset int64) bool {
		part, _ := io.ReadAll(io.NewSectionReader(file, offset, window))
		return regexp.MustCompile(pattern).Match(part)
	}
	startsWith := func(pattern string) bool { return matches(pattern, 0) }
	return slices.ContainsFunc(reportStarts, startsWith) || matches(reportEnd, max(info.Size()-window, 0))
}
