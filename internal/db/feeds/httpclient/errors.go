package httpclient

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// StatusError is a reply with an unwanted status, after any retries.
type StatusError struct {
	URL    string
	Status int
	Header http.Header
	// Body is the start of the reply.
	Body []byte
}

func (e *StatusError) Error() string {
	message := fmt.Sprintf("%s answered %d %s", Redact(e.URL), e.Status, http.StatusText(e.Status))
	if e.Status == http.StatusProxyAuthRequired {
		return message + "; " + proxyAdvice
	}
	if wait, told := RetryAfter(e.Header); told && wait > 0 {
		return fmt.Sprintf("%s; try again in %s", message, wait.Round(time.Second))
	}
	return message
}

// HasStatus reports whether err is a reply with this status.
func HasStatus(err error, status int) bool {
	var reply *StatusError
	return errors.As(err, &reply) && reply.Status == status
}

// Redact returns an address without its password and query, which may be secret.
func Redact(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		u.User = nil
		return u.String()
	}
	return address[strings.LastIndexByte(address, '@')+1:]
}

// describe words a network error without net/http's copy of the whole address.
func describe(address string, err error) error {
	var wrapper *url.Error
	if errors.As(err, &wrapper) {
		err = wrapper.Err
	}
	var network net.Error
	if errors.As(err, &network) && network.Timeout() {
		return timeoutError(address)
	}
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		err = dial.Err // without a second copy of the address
	} else if ok && dial.Op == "proxyconnect" {
		err = fmt.Errorf("no connection to the proxy (%w); %s", dial.Err, proxyAdvice)
	}
	return fmt.Errorf("%w %s: %w", errCannotReach, Redact(address), err)
}

var errCannotReach = errors.New("cannot reach")

// NoContact reports whether the service could not be reached, or did not answer.
func NoContact(err error) bool {
	return errors.Is(err, errCannotReach) || errors.Is(err, context.DeadlineExceeded)
}

// timeoutError is the address of a service that took too long.
type timeoutError string

func (e timeoutError) Error() string { return Redact(string(e)) + " did not answer in time" }
func (e timeoutError) Unwrap() error { return context.DeadlineExceeded }

func tooLarge(address string, limit int64) error {
	return fmt.Errorf("%s sent more than the limit of %g MB", Redact(address), float64(limit)/(1<<20))
}
