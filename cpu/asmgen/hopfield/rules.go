package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

const (
	stripBytes = 32 * 8
	bandBytes  = 8 * 8
)

func broadcastDouble(from operand.Op) reg.VecVirtual {
	v := vector()
	asm.VBROADCASTSD(from, v)
	return v
}

// A productTile is the part of some strips of sums that stays in registers while the terms pass. Its kernels multiply
// and add in two steps, since a fused step would round differently.
type productTile struct {
	sums []bundle
	// factors has the address of each strip's next factor.
	factors []operand.Mem
}

func (t productTile) addProduct(strip int, factor operand.Mem, term bundle) {
	broadcast := broadcastDouble(factor)
	for k, sum := range t.sums[strip] {
		asm.VADDPD(apply(asm.VMULPD, term[k], broadcast), sum, sum)
	}
}

// eachProductTile adds all terms to each tile, and calls finish before it stores that. A tile has four vectors of each
// strip under AVX-512, and under AVX2 as many as its sixteen registers allow.
func eachProductTile(strips int, finish func(productTile)) {
	vectors := 4
	if !avx512 && strips > 1 {
		vectors = 2
	}
	for at := 0; at < stripBytes; at += vectors * width() {
		sums := emit.Base("sums")
		term := emit.Base("terms")
		advance(at, sums, term)
		row, stride, index := emit.Base("factors"), integer("stride"), emit.Zero()
		var tile productTile
		for s := range strips {
			tile.factors = append(tile.factors, emit.Indexed(emit.Load(row), index, 8, 0))
			asm.LEAQ(emit.Indexed(row, stride, 8, 0), row)
			tile.sums = append(tile.sums, loadBundle(emit.At(sums, s*stripBytes), vectors))
		}
		repeat(emit.Length("terms"), 1, func() {
			parts := loadBundle(emit.At(term, 0), vectors)
			for s, factor := range tile.factors {
				tile.addProduct(s, factor, parts)
			}
			advance(stripBytes, term)
			advance(1, index)
		})
		finish(tile)
		for s, strip := range tile.sums {
			for k, sum := range strip {
				asm.VMOVUPS(sum, emit.At(sums, s*stripBytes+k*width()))
			}
		}
	}
}

const productParameters = "sums [][32]float64, factors []float64, stride int, terms [][32]float64"

func addProducts(name string, strips int) {
	function(name, "("+productParameters+")", func() { eachProductTile(strips, func(productTile) {}) })
}

// solveFour scales each finished strip by an instruction.
func solveFour(name string, scale func(...operand.Op)) {
	function(name, "("+productParameters+", scales []float64)", func() {
		eachProductTile(4, func(tile productTile) {
			scales := emit.Base("scales")
			for s, strip := range tile.sums {
				for earlier := range s {
					tile.addProduct(s, tile.factors[s].Offset(8*earlier), tile.sums[earlier])
				}
				by := broadcastDouble(emit.At(scales, 8*s))
				for _, sum := range strip {
					scale(by, sum, sum)
				}
			}
		})
	})
}

// tabulateSigns descends the tree of signs, so that each partial sum is found once.
func tabulateSigns() {
	function("tabulateSigns", "(table *[64][8]float64, terms *[6]*[8]float64)", func() {
		table := integer("table")
		terms := integer("terms")
		for at := 0; at < bandBytes; at += width() {
			var loaded [6]reg.VecVirtual
			for k := range loaded {
				loaded[k] = load(emit.At(emit.Load(emit.At(terms, 8*k)), at))
			}
			var descend func(sum reg.VecVirtual, depth, code int)
			descend = func(sum reg.VecVirtual, depth, code int) {
				if depth == len(loaded) {
					asm.VMOVUPS(sum, emit.At(table, code*bandBytes+at))
					return
				}
				descend(apply(asm.VSUBPD, loaded[depth], sum), depth+1, code)
				descend(apply(asm.VADDPD, loaded[depth], sum), depth+1, code|1<<depth)
			}
			descend(zeros(1)[0], 0, 0)
		}
	})
}

// addEntries has a loop for each number of tables.
func addEntries() {
	const mostTables, tableBytes = 8, 64 * bandBytes
	function("addEntries", "(sums [][8]float64, codes [][8]uint16, tables [][64][8]float64)", func() {
		sums := emit.Base("sums")
		codes := emit.Base("codes")
		first := emit.Base("tables")
		for tables := 1; tables <= mostTables; tables++ {
			other := emit.NewLabel("other")
			asm.CMPQ(emit.Length("tables"), emit.Imm(tables))
			asm.JNE(other)
			repeat(emit.Length("sums"), 1, func() {
				held := loadBundle(emit.At(sums, 0), bandBytes/width())
				var four reg.GPVirtual
				for t := range tables {
					if t%4 == 0 {
						four = emit.Load(emit.At(codes, 2*t))
					} else {
						asm.SHRQ(operand.U8(16), four)
					}
					offset := asm.GP64()
					asm.MOVWLZX(four.As16(), offset.As32())
					for k, sum := range held {
						asm.VADDPD(emit.Indexed(first, offset, 1, t*tableBytes+k*width()), sum, sum)
					}
				}
				for k, sum := range held {
					asm.VMOVUPS(sum, emit.At(sums, k*width()))
				}
				advance(bandBytes, sums)
				advance(2*mostTables, codes)
			})
			emit.Place(other)
		}
	})
}

func scaleStrip() {
	function("scaleStrip", "(values *[32]float64, factor float64)", func() {
		values := integer("values")
		factor := broadcastDouble(emit.Param("factor"))
		for at := 0; at < stripBytes; at += width() {
			asm.VMOVUPS(apply(asm.VMULPD, emit.At(values, at), factor), emit.At(values, at))
		}
	})
}

func narrow() {
	function("narrow", "(dst [][8]float32, values [][8]float64)", func() {
		dst := emit.Base("dst")
		values := emit.Base("values")
		repeat(emit.Length("dst"), 1, func() {
			for half := range 2 {
				four := asm.XMM()
				asm.VCVTPD2PSY(emit.At(values, 32*half), four)
				asm.VMOVUPS(four, emit.At(dst, 16*half))
			}
			advance(32, dst)
			advance(64, values)
		})
	})
}

// magnitude clears the signs of a vector of float32.
func magnitude(x reg.VecVirtual) reg.VecVirtual {
	return apply(asm.VANDPS, constant("allButSign", 4, func(int) int { return math.MaxInt32 }), x)
}

func magnitudes() {
	function("magnitudes", "(values []float32) (sum, largest float32)", func() {
		values := emit.Base("values")
		sums, largest := zeros(4), zeros(4)
		repeat(emit.Length("values"), 32, func() {
			for k := range sums {
				size := magnitude(load(emit.At(values, 32*k)))
				asm.VADDPS(size, sums[k], sums[k])
				asm.VMAXPS(size, largest[k], largest[k])
			}
			advance(128, values)
		})
		returnCombined := func(four []reg.VecVirtual, combine func(...operand.Op), name string) {
			all := apply(combine, apply(combine, four[0], four[1]), apply(combine, four[2], four[3]))
			asm.Store(reduce(all, combine), asm.Return(name))
		}
		returnCombined(sums, asm.VADDPS, "sum")
		returnCombined(largest, asm.VMAXPS, "largest")
	})
}

func roundBlocks() {
	function("roundBlocks", "(dst [][64]int32, stride int, weights [][64]float32, scale float64) (sum int32)", func() {
		dst := emit.Base("dst")
		stride := integer("stride")
		asm.SHLQ(operand.U8(8), stride)
		weights := emit.Base("weights")
		scale := broadcastDouble(emit.Param("scale"))
		sums := zeros(2)
		repeat(emit.Length("weights"), 1, func() {
			for k := range 4 * blockOutputs / (width() / 2) {
				at := k * width() / 2
				v := vector()
				asm.VCVTPS2PD(emit.At(weights, at), v)
				asm.VMULPD(scale, v, v)
				if avx512 {
					asm.VCVTPD2DQ(v, v.AsY())
					asm.VMOVUPS(v.AsY(), emit.At(dst, at))
				} else {
					asm.VCVTPD2DQY(v, v.AsX())
					asm.VMOVUPS(v.AsX(), emit.At(dst, at))
				}
				// The conversion has cleared the upper half.
				asm.VPADDD(v, sums[k%2], sums[k%2])
			}
			advance(4*blockOutputs, weights)
			asm.ADDQ(stride, dst)
		})
		returnSum(apply(asm.VPADDD, sums[0], sums[1]), "sum")
	})
}

// rowsOf returns the addresses of eight rows that lie a stride of 32-bit values apart.
func rowsOf(first reg.Register, strideName string) (rows [8]operand.Mem) {
	stride := integer(strideName)
	asm.SHLQ(operand.U8(2), stride)
	triple := asm.GP64()
	asm.LEAQ(emit.Indexed(stride, stride, 2, 0), triple)
	fifth := asm.GP64()
	asm.LEAQ(emit.Indexed(first, stride, 4, 0), fifth)
	for half, base := range []reg.Register{first, fifth} {
		rows[4*half] = emit.At(base, 0)
		rows[4*half+1] = emit.Indexed(base, stride, 1, 0)
		rows[4*half+2] = emit.Indexed(base, stride, 2, 0)
		rows[4*half+3] = emit.Indexed(base, triple, 1, 0)
	}
	return rows
}

// transposed mirrors an 8×8 tile of 32-bit values, by interleaving single values, pairs and halves.
func transposed(rows []reg.VecVirtual) []reg.VecVirtual {
	var singles, pairs []reg.VecVirtual
	for k := 0; k < 8; k += 2 {
		singles = append(singles, apply(asm.VUNPCKLPS, rows[k+1], rows[k]), apply(asm.VUNPCKHPS, rows[k+1], rows[k]))
	}
	for _, k := range []int{0, 1, 4, 5} {
		a, b := singles[k], singles[k+2]
		pairs = append(pairs, apply(asm.VUNPCKLPD, b, a), apply(asm.VUNPCKHPD, b, a))
	}
	columns := make([]reg.VecVirtual, 8)
	for k := range 4 {
		columns[k], columns[k+4] = vector(), vector()
		asm.VPERM2F128(operand.U8(0x20), pairs[k+4], pairs[k], columns[k])
		asm.VPERM2F128(operand.U8(0x31), pairs[k+4], pairs[k], columns[k+4])
	}
	return columns
}

func loadTile(rows [8]operand.Mem) (tile []reg.VecVirtual) {
	for _, row := range rows {
		tile = append(tile, load(row))
	}
	return tile
}

func storeTile(tile []reg.VecVirtual, rows [8]operand.Mem) {
	for k, row := range rows {
		asm.VMOVUPS(tile[k], row)
	}
}

func transposeTile() {
	function("transposeTile", "(dst *float32, dstStride int, src *float32, srcStride int)", func() {
		from := rowsOf(integer("src"), "srcStride")
		to := rowsOf(integer("dst"), "dstStride")
		storeTile(transposed(loadTile(from)), to)
	})
}

func symmetriseTiles() {
	function("symmetriseTiles", "(a, b *float32, stride int)", func() {
		first := rowsOf(integer("a"), "stride")
		second := rowsOf(integer("b"), "stride")
		sums := transposed(loadTile(second))
		for k, sum := range sums {
			asm.VADDPS(first[k], sum, sum)
			sums[k] = zeroBelow(magnitude(sum), 0x1p-36, sum)
		}
		storeTile(sums, first)
		storeTile(transposed(sums), second)
	})
}
