package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var labels int

// newLabel returns a reference to a label that place has yet to put down.
func newLabel(name string) operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprintf("%s%d", name, labels))
}

func place(label operand.LabelRef) { asm.Label(string(label)) }

// here puts down a new label.
func here(name string) operand.LabelRef {
	label := newLabel(name)
	place(label)
	return label
}

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

func indexed(base, index reg.Register, scale uint8, offset int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale, Disp: offset}
}

// load returns a new register that holds the operand.
func load(op operand.Op) reg.GPVirtual {
	r := asm.GP64()
	asm.MOVQ(op, r)
	return r
}

func zero() reg.GPVirtual {
	r := asm.GP64()
	asm.XORL(r.As32(), r.As32())
	return r
}

func imm(n int) operand.Constant { return operand.I32(n) }

// Truth tables of VPTERNLOG's three inputs, in Go's operand order; the last is also the output.
const (
	first  = 0xAA
	second = 0xCC
	output = 0xF0
)
