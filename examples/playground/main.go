// Playground shows the library at work in a browser. It builds the package wasm,
// serves it with the page in web on loopback, and prints the address.
//
//	go run -C examples ./playground [-port N] [-out FOLDER]
//
// With -out, it writes the same files to a folder, for any static host.
//
// The logic is all in the package sandbox. The page's scripts only pass on the
// input (input.js), fill in the text (page.js) and draw the shapes (draw.js).
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("playground: ")
	port := flag.Int("port", 0, "serve on this `port` (default: any that is free)")
	out := flag.String("out", "", "write the files to this `folder`, and do not serve them")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Printf("unexpected argument %q: choose an OBJ file on the page", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*port, *out); err != nil {
		log.Fatal(err)
	}
}

func run(port int, out string) error {
	fmt.Println("Building the library for wasm...")
	s, err := buildSite()
	if err != nil {
		return err
	}
	if out != "" {
		folder, err := filepath.Abs(out)
		if err != nil {
			return err
		}
		if err := s.write(folder); err != nil {
			return err
		}
		fmt.Println("Wrote the playground to", folder)
		return nil
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	fmt.Printf("Open http://%s/ in a browser. Press Ctrl-C to stop.\n", listener.Addr())
	return http.Serve(listener, s)
}
