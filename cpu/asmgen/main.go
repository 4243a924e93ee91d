// Asmgen writes the amd64 kernels of package cpu. It is a module of its own, so that users of
// spinwalk do not depend on avo.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
)

// asm receives all instructions.
var asm = build.NewContext()

func main() {
	options := flag.NewFlagSet("asmgen", flag.ExitOnError)
	flags := build.NewFlags(options)
	if err := options.Parse(os.Args[1:]); err != nil {
		log.Fatal(err)
	}

	for _, avx512 := range []bool{false, true} {
		for _, shape := range walkShapes {
			walkKernel{walkShape: shape, avx512: avx512}.emit()
		}
	}
	emitByteIndices()

	file, err := asm.Result()
	if err != nil {
		log.Fatal(err)
	}
	// The compiler writes the offsets of the walker's fields to this header.
	file.Includes = append(file.Includes, "go_asm.h")
	os.Exit(build.Main(flags.Config(), asm))
}
