// This program stands for one in another module. It prints the JSON report of the
// folder that it is given.
package main

import (
	"context"
	"log"
	"os"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/report"
)

func main() {
	r, err := fscan.Scan(context.Background(), fscan.Options{Paths: os.Args[1:], Database: "builtin"})
	if err == nil {
		err = r.Write(os.Stdout, report.JSON, report.Options{})
	}
	if err != nil {
		log.Fatal(err)
	}
}
