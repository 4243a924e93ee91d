package table

import (
	"math"
	"strings"
	"testing"
)

func TestFormats(t *testing.T) {
	records := Table{
		{{"name", `a,"b"`, false}, {"x", 1.0 / 3, false}, {"total", 12345678.0, false}, {"extra", nil, true}},
		{{"name", "c", false}, {"x", math.NaN(), true}, {"total", 1e-9, false}, {"extra", true, true}},
	}
	for format, want := range map[Format]string{
		Aligned: "name   x         total\na,\"b\"  0.333333  12345678\nc      -         1e-09\n",
		CSV:     "name,x,total,extra\n\"a,\"\"b\"\"\",0.3333333333333333,12345678,\nc,,1e-09,true\n",
		JSON: `[
  {"name": "a,\"b\"", "x": 0.3333333333333333, "total": 12345678, "extra": null},
  {"name": "c", "x": null, "total": 1e-9, "extra": true}
]
`,
	} {
		var got strings.Builder
		if err := records.Write(&got, format); err != nil || got.String() != want {
			t.Errorf("%s gives %v:\n%s\nwant:\n%s", format, err, &got, want)
		}
	}
	if err := records.Write(nil, "xml"); err == nil {
		t.Error("an unknown format is accepted")
	}
}
