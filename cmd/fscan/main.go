// Command fscan scans JavaScript lockfiles for vulnerable packages and says what
// to upgrade to.
package main

import (
	"context"
	"os"
	"time"
)

func main() {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, getwd: os.Getwd, now: time.Now}
	os.Exit(a.run(context.Background(), os.Args[1:]))
}
