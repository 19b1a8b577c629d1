package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var (
	laptop = chromedp.EmulateViewport(1366, 768)
	phone  = chromedp.EmulateViewport(390, 780, chromedp.EmulateScale(2), chromedp.EmulateMobile, chromedp.EmulateTouch)
)

// The parts share one browser, since starting one takes longer than most of them.
func TestOnALaptop(t *testing.T) {
	p := open(t, laptop)
	for _, part := range []struct {
		name string
		test func(page)
	}{
		{"every scene and tool works", func(p page) { everySceneAndTool(p, "laptop") }},
		{"pause holds and step is one tick", pauseAndStep},
		{"each control changes the picture", controlsChangeThePicture},
		{"sleepers are shown apart", sleepersAreShownApart},
		{"the character walks and digs", walkAndDig},
		{"a level loads and a bad one is explained", loadLevels},
	} {
		t.Run(part.name, func(t *testing.T) { part.test(page{t, p.browser}) })
	}
}

func TestOnAPhone(t *testing.T) {
	p := open(t, phone)
	if !evaluate[bool](p, `document.documentElement.scrollWidth <= 390`) {
		t.Error("the page is wider than the screen")
	}
	p.click("#pause")
	evaluate[bool](p, `scrollTo(0, 0), true`)
	touch := func(kind input.TouchType, xs ...float64) {
		points := []*input.TouchPoint{}
		for i, x := range xs {
			points = append(points, &input.TouchPoint{X: x, Y: 200, ID: float64(i + 1)})
		}
		p.do(input.DispatchTouchEvent(kind, points))
		p.settle()
	}
	for gesture, fingers := range map[string][2][]float64{"drag": {{100}, {150}}, "pinch": {{150, 200}, {100, 250}}} {
		touch(input.TouchStart, fingers[0]...)
		before := p.text("Code")
		touch(input.TouchMove, fingers[1]...)
		touch(input.TouchEnd)
		if p.text("Code") == before {
			t.Errorf("a %s left the query at %s", gesture, before)
		}
	}
	p.click("[data-does=Fit]")
	touch(input.TouchStart, 300)
	touch(input.TouchCancel)
	p.click("#pause")
	everySceneAndTool(p, "phone")
}

func everySceneAndTool(p page, screen string) {
	for _, c := range []struct{ scene, tool, code string }{
		{"crowd", "sphere", "geom.Sphere"}, {"crowd", "sweep", "AppendShapecast"},
		{"mixed", "frustum", "geom.NewFrustum"}, {"mixed", "oriented", "geom.OrientedBox"},
		{"pile", "box", "geom.Rect"}, {"pile", "ray", "AppendRaycast"},
		{"tiles", "cone", "geom.Cone"},
		{"flock", "nearest", "AppendNearest"}, {"flock", "capsule", "geom.Capsule"},
	} {
		p.click("[value=" + c.scene + "]")
		p.click("[value=" + c.tool + "]")
		p.await(`Code.textContent.includes(%q) && Found.textContent !== "0"`, c.code)
		if verdict := p.text("verdict"); !strings.Contains(verdict, "same answer") {
			p.Errorf("%s, %s: %s", c.scene, c.tool, verdict)
		}
		p.await(`[TickTime, QueryTime, LoopTime].every((figure) => /^[\d.]+ [µm]s$/.test(figure.textContent))`)
		p.screenshot(screen+"-"+c.scene+"-"+c.tool, 160)
	}
}

func pauseAndStep(p page) {
	p.click("[value=crowd]")
	p.click("[value=sphere]")
	p.click("#pause")
	p.click("[data-does=Restart]")
	for _, want := range []string{"1", "2", "3"} {
		if got := p.text("Ticks"); got != want {
			p.Errorf("at tick %s, want %s", got, want)
		}
		p.click("[data-does=Step]")
	}
}

// controlsChangeThePicture needs a paused scene, so that nothing else does.
func controlsChangeThePicture(p page) {
	p.click("[value=mixed]")
	drag := chromedp.Tasks{
		chromedp.MouseEvent(input.MousePressed, 700, 300, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.MouseMoved, 800, 350, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.MouseReleased, 800, 350, chromedp.ButtonLeft),
	}
	for _, c := range []struct {
		name   string
		action chromedp.Action
	}{
		{"cells", chromedp.Click("[name=cells]", chromedp.ByQuery)},
		{"levels", chromedp.Click("[name=levels]", chromedp.ByQuery)},
		{"pairs", chromedp.Click("[name=pairs]", chromedp.ByQuery)},
		{"an arrow", chromedp.KeyEvent(kb.ArrowLeft)},
		{"the zoom key", chromedp.KeyEvent("+")},
		{"a drag", drag},
		{"the wheel", input.DispatchMouseEvent(input.MouseWheel, 800, 350).WithDeltaY(-200)},
		{"the fit key", chromedp.KeyEvent("0")},
		{"the size", chromedp.SendKeys("[name=size]", kb.ArrowRight, chromedp.ByQuery)},
		{"the bodies", chromedp.SendKeys("[name=bodies]", kb.ArrowLeft, chromedp.ByQuery)},
	} {
		before := p.pixels()
		p.do(c.action)
		p.settle()
		if p.pixels() == before {
			p.Errorf("%s changed nothing", c.name)
		}
	}
	p.await(`Bodies.textContent === "1,000"`)
	for _, overlay := range []string{"cells", "levels", "pairs"} {
		p.click("[name=" + overlay + "]")
	}
	p.click("#pause")
}

func sleepersAreShownApart(p page) {
	p.click("[value=pile]")
	p.await(`Asleep.textContent !== "0"`)
	p.click("#pause")
	before := p.pixels()
	p.click("[name=asleep]")
	if p.pixels() == before {
		p.Error("hiding what is asleep changed nothing")
	}
	p.click("[name=asleep]")
	p.click("#pause")
}

func walkAndDig(p page) {
	p.click("[value=tiles]")
	p.click("[value=ray]")
	origin := func() string {
		before, _, _ := strings.Cut(p.text("Code"), "Dir")
		return before
	}
	start := origin()
	p.do(chromedp.KeyEvent("d"))
	p.settle()
	if origin() == start || !strings.Contains(p.text("WalkerCode"), "AppendSlide") {
		p.Errorf("the character is still at %s", start)
	}
	p.click("[value=box]")
	bodies := p.text("Bodies")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.await(`Bodies.textContent !== %q`, bodies)
}

func loadLevels(p page) {
	bad := filepath.Join(p.TempDir(), "bad.obj")
	if err := os.WriteFile(bad, []byte("v 0 0 0\nv 1 <i>x</i> 0\n"), 0o666); err != nil {
		p.Fatal(err)
	}
	p.do(chromedp.SetUploadFiles("[name=file]", []string{bad}, chromedp.ByQuery))
	p.await(`fileError.textContent === 'bad.obj: line 2: "<i>x</i>" is not a number'`)
	p.await(`Ticks.textContent !== %q`, p.text("Ticks"))

	var floor strings.Builder
	for i := range 100 {
		fmt.Fprintf(&floor, "v %d 0 %d\nv %d 0 %[2]d\nv %[1]d 1 %[4]d\nf -1 -2 -3\n", i%10, i/10, i%10+1, i/10+1)
	}
	evaluate[bool](p, `{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%q], "<b>floor</b>.obj"));
		canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
	}`, floor.String())
	p.await(`About.textContent.startsWith("<b>floor</b>.obj has 100 faces, whose boxes make 342 pairs")`)
	if p.text("fileError") != "" || p.text("Found") == "0" || !strings.Contains(p.text("About"), "along Y") {
		p.Errorf("%s: %s found, and the error %q", p.text("About"), p.text("Found"), p.text("fileError"))
	}
	p.screenshot("laptop-level", 1)
}
