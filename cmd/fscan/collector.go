package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

var tuneCollector sync.Once

// postponeFirstCollection moves it from 4 MB of heap to 40 MB, which most scans
// never reach. After it the collector runs as usual.
func postponeFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(1000)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
