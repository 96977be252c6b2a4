package manager

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"
)

// TestMain lets this program play the ones that a test starts.
func TestMain(m *testing.M) {
	switch os.Getenv("PLAY") {
	case "echo":
		fmt.Printf("%q", os.Args[1:])
	case "launcher":
		server := exec.Command(os.Args[0], os.Args[1])
		server.Env = append(os.Environ(), "PLAY=server")
		ready, _ := server.StdoutPipe()
		if server.Start() == nil {
			_, _ = ready.Read(make([]byte, 1))
		}
		if len(os.Args) > 2 {
			_ = server.Wait()
		}
	case "server":
		if connection, err := net.Dial("tcp", os.Args[1]); err == nil {
			fmt.Println("ready")
			_, _ = io.Copy(io.Discard, connection)
		}
	default:
		m.Run()
	}
}

func TestNothingOutlivesACommand(t *testing.T) {
	for _, isCancelled := range []bool{false, true} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		line := `"` + os.Args[0] + `" ` + listener.Addr().String()
		if isCancelled {
			line += " wait"
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		cmd := shellCommand(ctx, line)
		cmd.Env = append(os.Environ(), "PLAY=launcher")
		ended := make(chan error, 1)
		go func() { ended <- runWithChildren(cmd) }()

		deadline := time.Now().Add(time.Minute)
		_ = listener.(*net.TCPListener).SetDeadline(deadline)
		server, err := listener.Accept()
		if err != nil {
			t.Fatal(err, <-ended)
		}
		defer server.Close()
		if isCancelled {
			cancel()
		}
		if err := <-ended; (err != nil) != isCancelled {
			t.Errorf("cancelled: %v, and the error is %v", isCancelled, err)
		}
		_ = server.SetDeadline(deadline)
		if _, err := server.Read(make([]byte, 1)); os.IsTimeout(err) {
			t.Errorf("cancelled: %v, and the server still runs", isCancelled)
		}
	}
}
