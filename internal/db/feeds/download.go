package feeds

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/store"
)

const (
	maxDownloadBytes = 4 << 30
	// maxResumes is how often one sync picks up a download that was cut off.
	maxResumes = 4
)

// download fetches a large file, and resumes it within a sync and across syncs. A
// second file names the edition that the first holds the start of.
type download struct {
	*task
	address, path string
}

func (d download) editionPath() string { return d.path + "-tag" }

func (d download) discard() {
	_ = os.Remove(d.editionPath()) // either may be absent
	_ = os.Remove(d.path)
}

// resumable returns how much is there, and the validator to ask for the rest with.
func (d download) resumable() (size int64, validator string) {
	edition, _ := os.ReadFile(d.editionPath()) // without it, start again
	validator, sameAddress := strings.CutPrefix(string(edition), digest([]string{d.address}))
	info, err := os.Stat(d.path)
	if err != nil || !sameAddress || validator == "" {
		return 0, ""
	}
	return info.Size(), validator
}

// run reports, with an error, whether it got further than the sync before it.
func (d download) run(ctx context.Context) (grew bool, err error) {
	start, _ := d.resumable()
	for resumes, before := 0, start; ; resumes++ {
		err := d.attempt(ctx)
		if err == nil {
			return true, nil
		}
		after, _ := d.resumable()
		var pathErr *fs.PathError
		switch {
		case errors.As(err, &pathErr):
			d.discard() // a full disk needs the room more
			return false, store.WriteError(d.Path, err)
		case errors.Is(err, errBadRange) && resumes == 0:
			d.discard()
		case errors.Is(err, httpclient.ErrCutOff) && after > before && resumes < maxResumes:
			before = after
		case after == 0:
			d.discard()
			return false, err
		default:
			return after > start, fmt.Errorf("%w; the next sync resumes the download", err)
		}
	}
}

var errBadRange = errors.New("the server cannot resume the download")

func (d download) attempt(ctx context.Context) error {
	size, validator := d.resumable()
	// The last byte is asked for again, so that a complete file needs no case of its own.
	offset := max(size-1, 0)
	request := httpclient.Request{URL: d.address, MaxBytes: maxDownloadBytes, Header: map[string]string{"Accept-Encoding": "identity"}}
	if offset > 0 {
		request.Header["Range"], request.Header["If-Range"] = fmt.Sprintf("bytes=%d-", offset), validator
	}
	reply, err := d.Client.Open(ctx, request)
	if httpclient.HasStatus(err, http.StatusRequestedRangeNotSatisfiable) {
		return errBadRange
	} else if err != nil {
		return err
	}
	defer reply.Body.Close()
	body := bufio.NewReaderSize(reply.Body, 64<<10)
	if reply.StatusCode != http.StatusPartialContent {
		offset = 0
		if err := d.begin(reply, body); err != nil {
			return err
		}
	} else if now := validatorOf(reply); now != "" && now != validator ||
		!strings.HasPrefix(reply.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", offset)) {
		return errBadRange
	}

	file, err := os.OpenFile(d.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	bar := newProgress(d.Config, megabytes, offset, reply.ContentLength)
	defer bar.close()
	if _, err := io.Copy(io.MultiWriter(io.NewOffsetWriter(file, offset), bar), body); err != nil {
		return err
	}
	return file.Close()
}

// begin makes way for a reply that starts at the first byte.
func (d download) begin(reply *http.Response, body *bufio.Reader) error {
	start, err := body.Peek(16)
	if err != nil && (!errors.Is(err, io.EOF) || errors.Is(err, httpclient.ErrCutOff)) {
		return err
	}
	if err := httpclient.CheckBody(d.address, start); err != nil {
		return err
	}
	d.discard()
	return os.WriteFile(d.editionPath(), []byte(digest([]string{d.address})+validatorOf(reply)), 0o666)
}

// validatorOf returns what If-Range accepts: a strong ETag, or else a date.
func validatorOf(reply *http.Response) string {
	etag := reply.Header.Get("ETag")
	if strings.HasPrefix(etag, "W/") {
		etag = ""
	}
	return cmp.Or(etag, reply.Header.Get("Last-Modified"))
}
