package main

import (
	"context"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "save a picture of each scene in this `folder`")

var builtSite = sync.OnceValues(buildSite)

// page is the playground, open in a headless Chromium.
type page struct {
	*testing.T
	browser context.Context
}

// findChromium skips the test if there is no browser, unless REQUIRE_CHROMIUM is set.
func findChromium(t *testing.T) string {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const missing = "no Chromium: put it on PATH, or name it in CHROMIUM"
	if os.Getenv("REQUIRE_CHROMIUM") != "" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

// open serves the site on loopback and loads it. Any error or warning in the
// browser's console fails the test.
func open(t *testing.T, screen chromedp.Action) page {
	// The defaults turn off the browser's own use of the network.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it cannot start with one as root
		chromedp.WSURLReadTimeout(patience),
	)
	s, err := builtSite()
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)

	chromedp.ListenTarget(browser, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("exception: %v", e.ExceptionDetails)
		case *runtime.EventConsoleAPICalled:
			t.Errorf("console.%s: %s", e.Type, e.Args[0].Value)
		case *log.EventEntryAdded:
			if e.Entry.Level == log.LevelError || e.Entry.Level == log.LevelWarning {
				t.Errorf("console: %s", e.Entry.Text)
			}
		}
	})
	p := page{t, browser}
	p.do(screen, chromedp.Navigate(server.URL))
	p.await(`document.body.dataset.state === "running"`)
	return p
}

// patience is far more than any step takes, so that a busy machine fails nothing.
const patience = 2 * time.Minute

func (p page) do(actions ...chromedp.Action) {
	p.Helper()
	if err := chromedp.Run(p.browser, actions...); err != nil {
		p.Fatal(err)
	}
}

// await waits until a JavaScript expression is true.
func (p page) await(condition string, args ...any) {
	p.Helper()
	condition = fmt.Sprintf(condition, args...)
	if err := chromedp.Run(p.browser, chromedp.Poll(condition, nil, chromedp.WithPollingTimeout(patience))); err != nil {
		p.Fatalf("waiting for %s: %v\n%s", condition, err, evaluate[string](p, "document.body.innerText"))
	}
}

func evaluate[T any](p page, script string, args ...any) (result T) {
	p.Helper()
	awaitPromise := func(e *runtime.EvaluateParams) *runtime.EvaluateParams { return e.WithAwaitPromise(true) }
	p.do(chromedp.Evaluate(fmt.Sprintf(script, args...), &result, awaitPromise))
	return result
}

// settle waits until the page has drawn whatever was last asked of it.
func (p page) settle() {
	p.Helper()
	evaluate[bool](p, `(async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); return true })()`)
}

func (p page) text(id string) string {
	p.Helper()
	return evaluate[string](p, `document.getElementById(%q).textContent`, id)
}

func (p page) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(selector, chromedp.ByQuery))
	p.settle()
}

// pixels returns what is on the canvas, in a form that can be compared.
func (p page) pixels() string { return evaluate[string](p, `canvas.toDataURL()`) }

// screenshot lets the scene run for some ticks first. It does nothing unless asked to by the flag.
func (p page) screenshot(name string, ticks int) {
	if *screenshots == "" {
		return
	}
	p.await(`Number(Ticks.textContent.replace(",", "")) >= %d`, ticks)
	evaluate[bool](p, `scrollTo(0, 0), true`)
	var picture []byte
	p.do(chromedp.CaptureScreenshot(&picture))
	if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o666); err != nil {
		p.Fatal(err)
	}
}
