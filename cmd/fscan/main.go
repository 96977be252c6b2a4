// Command fscan scans JavaScript lockfiles for vulnerable packages and says what
// to upgrade to.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

func main() {
	if os.Getenv("GOGC") == "" {
		postponeFirstCollection()
	}
	a := &app{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, getwd: os.Getwd, now: time.Now}
	os.Exit(a.run(context.Background(), os.Args[1:]))
}

// postponeFirstCollection moves it from 4 MB of heap to 16 MB, which most scans
// never reach. After it the collector runs as usual.
func postponeFirstCollection() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
