package gitref

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxBlob is just over the largest lockfile that can be read.
const maxBlob = 257 << 20

// objects reads the files of one repository, through a git process that starts on first use.
type objects struct {
	mu       sync.Mutex
	catFile  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func (o *objects) start() error {
	requests, err := o.catFile.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := o.catFile.StdoutPipe()
	if err != nil {
		return err
	}
	if err := o.catFile.Start(); err != nil {
		return err
	}
	o.requests, o.replies = requests, bufio.NewReader(replies)
	return nil
}

func (o *objects) close() error {
	if o.requests == nil {
		return nil
	}
	return errors.Join(o.requests.Close(), o.catFile.Wait())
}

func (o *objects) blob(object string) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.requests == nil {
		if err := o.start(); err != nil {
			return nil, err
		}
	}
	if _, err := fmt.Fprintln(o.requests, object); err != nil {
		return nil, errNoContent
	}
	return readBlob(o.replies, nil)
}

var errNoContent = errors.New("git does not have its content; in a partial clone, fetch it with: git fetch --refetch --no-filter")

// readBlob reads one reply of git cat-file --batch, into buffer if that has room.
func readBlob(replies *bufio.Reader, buffer []byte) ([]byte, error) {
	header, _ := replies.ReadString('\n')
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return nil, errNoContent
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return nil, errNoContent
	}
	if size > maxBlob {
		_, err := replies.Discard(size + 1)
		return nil, errors.Join(errors.New("the file is too large"), err)
	}
	data := slices.Grow(buffer[:0], size+1)[:size+1] // A newline follows the content.
	_, err = io.ReadFull(replies, data)
	return data[:size], err
}
