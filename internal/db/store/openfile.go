package store

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"sync"
	"time"
)

// Windows cannot replace a file that is open. So a reader there lets go of it after
// holdLimit, and a writer keeps trying for replaceLimit.
const (
	holdLimit    = 3 * time.Second
	replaceLimit = 10 * time.Second
)

// openFile reads a database as it was when it was opened. It is safe for concurrent use.
type openFile struct {
	mutex sync.RWMutex
	file  *os.File
	// content takes the place of the file once that is released.
	content []byte
	timer   *time.Timer
}

func newOpenFile(file *os.File) *openFile {
	f := &openFile{file: file}
	if runtime.GOOS == "windows" {
		f.timer = time.AfterFunc(holdLimit, f.release)
	}
	return f
}

func (f *openFile) ReadAt(buffer []byte, offset int64) (int, error) {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	if f.content != nil {
		return bytes.NewReader(f.content).ReadAt(buffer, offset)
	}
	return f.file.ReadAt(buffer, offset)
}

// release moves the content to memory and closes the file. One that cannot be read
// stays open, so that a look-up reports the fault.
func (f *openFile) release() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	info, err := f.file.Stat()
	if err != nil {
		return
	}
	content := make([]byte, info.Size())
	if _, err := io.ReadFull(io.NewSectionReader(f.file, 0, info.Size()), content); err == nil {
		f.content = content
		f.file.Close()
	}
}

func (f *openFile) Close() error {
	if f.timer != nil {
		f.timer.Stop()
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.content != nil {
		f.content = nil
		return nil
	}
	return f.file.Close()
}

// renameOverReaders is os.Rename, but waits for readers to let go of the old file.
func renameOverReaders(from, to string) error {
	for deadline := time.Now().Add(replaceLimit); ; time.Sleep(25 * time.Millisecond) {
		if err := os.Rename(from, to); err == nil || runtime.GOOS != "windows" || time.Now().After(deadline) {
			return err
		}
	}
}
