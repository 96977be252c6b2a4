package project

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestNodePinsReadsFilesAsPeopleSaveThem(t *testing.T) {
	// Each pin is "line text exact".
	for _, c := range []struct{ file, text, want string }{
		{".nvmrc", "\ufeff# ours\r\nv20.11.0 # LTS\r\n", "2 v20.11.0 20.11.0"},
		{".nvmrc", "\xff\xfe2\x000\x00\r\x00\n\x00", "1 20 "},
		{".nvmrc", "mirror = x\nlts/*", "2 lts/* "},
		{".node-version", "18.19", "1 18.19 "},
		{".node-version", "\n", ""},
		{".tool-versions", "ruby 3.3.0\nnodejs\t20.11.0 18.0.0\n", "2 20.11.0 20.11.0"},
		{".tool-versions", "# nodejs 1.0.0\nnode 22", "2 22 "},
		{"package.json", "{\n\"volta\": {\"node\": \"20.1.0\"}, \"engines\": {\"node\": \"18.0.0\"}}", "2 20.1.0 20.1.0"},
		{"Dockerfile", "FROM --platform=$BUILDPLATFORM node:20.11.0-alpine3.19 AS x\nFROM x\nfrom node:lts", "1 20.11.0 20.11.0,3 lts "},
		{"Dockerfile.prod", "FROM \\\r\n  docker.io/library/node:18.1.0@sha256:ab\r\n", "1 18.1.0 18.1.0"},
		{"api.Dockerfile", "ARG A=3.19\nARG V=\"20.1.0\"\nFROM node:${V}-alpine$A\nARG V=1.0.0\nFROM node:$V", "2 20.1.0 20.1.0,2 20.1.0 20.1.0"},
		{"Dockerfile", "ARG BASE=node:20-slim\nFROM $BASE", "1 20 "},
		{"Dockerfile", "ARG V\nFROM node:${V:-20.1.0}\nFROM node:$V", "2 20.1.0 20.1.0"},
		{"Dockerfile", "FROM acme/node:1.0.0\nFROM node@sha256:ab\n# FROM node:20.0.0", ""},
		{"Dockerfile.md", "FROM node:20.0.0", ""},
	} {
		var got []string
		for _, pin := range NodePins(fstest.MapFS{"app/" + c.file: {Data: []byte(c.text)}}, "app") {
			got = append(got, fmt.Sprint(pin.Line, " ", pin.Text, " ", pin.Exact))
			if pin.File != "app/"+c.file {
				t.Errorf("%s is given as %s", c.file, pin.File)
			}
		}
		if strings.Join(got, ",") != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.file, c.text, got, c.want)
		}
	}
}

func TestAPinStaysInALineOnlyIfItAllowsNoOther(t *testing.T) {
	for text, want := range map[string]bool{
		"14": true, "v14": true, "14.x": true, "14.17": true, "^14.17.0": true, "v14.17.0": true, "lts/Fermium": true, "fermium": true,
		">=14": false, "14 || 22": false, "<15": false, "*": false, "lts/*": false, "node": false, "140": false, "": false,
	} {
		if got := (NodePin{Text: text}).StaysIn("14", "Fermium"); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
