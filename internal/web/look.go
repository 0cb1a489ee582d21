package web

import (
	"fmt"
	"math"
)

// Look is what the pages call themselves. LogoURL and Accent are empty for Ovation's own.
type Look struct{ Name, LogoURL, Accent string }

// minContrast is WCAG's 4.5 for small text, with a margin for rounding.
const minContrast = 4.6

// colour is red, green and blue, each from 0 to 255.
type colour [3]float64

// theme has those colours of theme.css or dark.css that an accent must stand out from.
type theme struct {
	name string
	// sunken is the background that is nearest to the text's colour, and ink is where an accent moves to stand out from it.
	card, sunken, ink colour
}

var themes = []theme{
	{name: "light", card: colour{0xff, 0xff, 0xff}, sunken: colour{0xef, 0xea, 0xe2}},
	{name: "dark", card: colour{0x1e, 0x1a, 0x24}, sunken: colour{0x2b, 0x26, 0x33}, ink: colour{0xff, 0xff, 0xff}},
}

// stylesheet returns the variables that theme.css and dark.css take the accent from, or nothing for Ovation's own.
func (l Look) stylesheet() string {
	var red, green, blue uint8
	if _, err := fmt.Sscanf(l.Accent, "#%02x%02x%02x", &red, &green, &blue); err != nil {
		return ""
	}
	rules := ":root{"
	for _, each := range themes {
		accent, wash := each.fit(colour{float64(red), float64(green), float64(blue)})
		rules += fmt.Sprintf("--%[1]s-accent:%[2]s;--%[1]s-wash:%[3]s;", each.name, accent, wash)
	}
	return rules + "}"
}

// fit returns the nearest shade of a colour that can be read on every background, and a pale background in that colour.
func (t theme) fit(chosen colour) (accent, wash colour) {
	const washShare, step = 0.12, 0.02
	accent, wash = chosen, t.card.mix(chosen, washShare)
	for share := step; min(contrast(accent, t.sunken), contrast(accent, wash)) < minContrast; share += step {
		accent = chosen.mix(t.ink, share)
	}
	return accent, wash
}

func (c colour) mix(other colour, share float64) (mixed colour) {
	for i := range c {
		mixed[i] = math.Round(c[i] + (other[i]-c[i])*share)
	}
	return mixed
}

func (c colour) String() string { return fmt.Sprintf("#%02x%02x%02x", int(c[0]), int(c[1]), int(c[2])) }

// luminance and contrast are as WCAG 2 defines them.
func (c colour) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if level := c[i] / 255; level <= 0.04045 {
			sum += weight * level / 12.92
		} else {
			sum += weight * math.Pow((level+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func contrast(a, b colour) float64 {
	return (max(a.luminance(), b.luminance()) + 0.05) / (min(a.luminance(), b.luminance()) + 0.05)
}
