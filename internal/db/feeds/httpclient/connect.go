package httpclient

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"time"
)

const proxyAdvice = "check HTTPS_PROXY, HTTP_PROXY and NO_PROXY"

// proxyRefusal is the status with which a proxy refused a tunnel.
type proxyRefusal int

func (status proxyRefusal) Error() string {
	return fmt.Sprintf("the proxy answered %d %s; %s", int(status), http.StatusText(int(status)), proxyAdvice)
}

// checkTunnel keeps the status, of which net/http would report only the words.
func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, reply *http.Response) error {
	if reply.StatusCode != http.StatusOK {
		return proxyRefusal(reply.StatusCode)
	}
	return nil
}

// limitConnecting calls giveUp if a request with the returned context waits longer
// than limit for a connection. net/http would wait a minute for a silent proxy.
func limitConnecting(ctx context.Context, limit time.Duration, giveUp func()) (_ context.Context, stop func() bool) {
	timer := time.AfterFunc(limit, giveUp)
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { timer.Reset(limit) },
		GotConn: func(httptrace.GotConnInfo) { timer.Stop() },
	}), timer.Stop
}
