// Package figure draws panels of curves as PNG, SVG or PDF.
//
// Curves differ in marker as well as in colour, and the colours are those that Okabe and Ito chose
// for colour-blind readers. The legend stands beside the panels, where it hides no data. Text is
// drawn as it is, never read as markup.
package figure
