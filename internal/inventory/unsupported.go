package inventory

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/lockfile"
)

const (
	convertSBOM = "fscan reads CycloneDX and SPDX 2 as JSON, so export it as one of those, " +
		"or convert it with `syft convert FILE -o cyclonedx-json`"
	exportSBOM = "export it again"
	openImage  = "unpack its file system and scan that folder with --installed, or scan the SBOM from `syft FILE -o cyclonedx-json`"
)

// nameUnsupported returns, for a file that could not be read, an error that says what the file is.
// If that is nothing known, it returns cause. There is no data for a huge file, such as an image.
func nameUnsupported(fsys fs.FS, name string, data []byte, cause error) error {
	refusal, ok := errors.AsType[*lockfile.Error](cause)
	if !ok {
		return cause
	}
	document, _ := doctree.ParseJSON(data)
	if what := cmp.Or(describeUnsupported(startOfFile(fsys, name)), describeUnsupportedJSON(document)); what != "" {
		return &lockfile.Error{Path: name, Message: "this is " + what}
	}
	if fault, _, found := strings.Cut(refusal.Message, "restore it from version control"); found && mentionsSBOM(data) {
		// An SBOM that is no valid JSON has been taken for a damaged lockfile.
		refusal.Message = fault + exportSBOM
	}
	refusal.Message = strings.Replace(refusal.Message, "Bun or Deno;", "Bun or Deno, nor a CycloneDX or SPDX SBOM in JSON;", 1)
	return refusal
}

func startOfFile(fsys fs.FS, name string) []byte {
	if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 8<<10))
	return start
}

// describeUnsupported says what a file is and what to do with it, or returns "".
func describeUnsupported(start []byte) string {
	const tarMagicAt = 257
	raw := string(start)
	startsWith := func(magic string) bool { return strings.HasPrefix(raw, magic) }
	switch {
	case len(raw) > tarMagicAt && strings.HasPrefix(raw[tarMagicAt:], "ustar"):
		return "a tar archive, such as a container image, which fscan does not open; " + openImage
	case startsWith("\x1f\x8b"), startsWith("\x28\xb5\x2f\xfd"), startsWith("\xfd7zXZ"), startsWith("BZh"):
		return "a compressed file, which fscan does not open; decompress it, and if it is a container image, " + openImage
	case startsWith("PK\x03\x04"), startsWith("PK\x05\x06"):
		return "a zip archive, which fscan does not open; unpack it and scan the folder, with --installed for its node_modules"
	}
	text, _ := textfile.Decode(start)
	text = append([]byte{'\n'}, bytes.TrimSpace(text)...)
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	isMarkup := bytes.HasPrefix(text, []byte("\n<"))
	switch {
	case isMarkup && has("cyclonedx.org/schema/bom"):
		return "a CycloneDX SBOM in XML; " + convertSBOM
	case isMarkup && (has("spdx.org") || has("<spdxVersion")):
		return "an SPDX SBOM in XML; " + convertSBOM
	case bytes.HasPrefix(text, []byte("\n<?xml")):
		return "an XML file, and no lockfile; if it is an SBOM: " + convertSBOM
	case has("\nSPDXVersion:"):
		return "an SPDX SBOM in the tag-value format; " + convertSBOM
	case has("\nspdxVersion:"), has("\nSPDXID:"):
		return "an SPDX SBOM in YAML; " + convertSBOM
	}
	return ""
}

// describeUnsupportedJSON is describeUnsupported for the JSON files that hold or resemble an SBOM.
func describeUnsupportedJSON(document doctree.Node) string {
	has := func(key string) bool { return document.Get(key).Exists() }
	switch {
	case has("lockfileVersion"), sbomFormatOf(document) != "":
	case has("@graph") && has("@context"):
		return "JSON-LD, as SPDX 3 is; " + convertSBOM
	case has("artifacts") && has("descriptor"):
		return "an SBOM in Syft's own format; " + convertSBOM
	case document.Get("sbom").Get("spdxVersion").Exists():
		return "a reply of GitHub's API, with an SBOM inside; scan that with `jq .sbom FILE | fscan -`"
	case has("predicateType") && has("predicate"):
		return "an attestation; if it holds an SBOM, scan that with `jq .predicate FILE | fscan -`"
	case has("payloadType") && has("payload"):
		return "a signed attestation; if it holds an SBOM, scan that with `jq '.payload | @base64d | fromjson | .predicate' FILE | fscan -`"
	}
	return ""
}
