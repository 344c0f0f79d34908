// Package columnar reads chosen columns of a Parquet file, a stretch of rows at a time.
package columnar

import (
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// Magic starts a Parquet file.
const Magic = "PAR1"

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Whole Kind = iota
	Real
	Date // in seconds since 1970 UTC
	Text
	Nested // a list or a map, which cannot be read
)

// A Column is a leaf of the schema. A field of a struct is named after its parent and a dot.
type Column struct {
	Name string
	Kind Kind

	leaf        int
	physical    parquet.Kind
	filledLevel byte                        // the definition level of a value that is not null
	fromInteger func(int64) float64         // nil if an integer stands for itself
	number      func(parquet.Value) float64 // needed unless the column is text or an array
	spell       func([]byte, parquet.Value) []byte
}

// A File is safe for concurrent use.
type File struct {
	Columns []Column
	Rows    int64

	groups []parquet.RowGroup
}

// Open reads the schema.
func Open(r io.ReaderAt, size int64) (f *File, err error) {
	defer blameFile(&err)
	defer catch(&err)
	file, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	f = &File{groups: file.RowGroups()}
	for _, group := range f.groups {
		f.Rows += group.NumRows()
	}
	f.addLeaves(file.Root())
	return f, nil
}

// catch, when deferred, turns a panic into *err. The library panics on some damage.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}

// blameFile words an error of the library.
func blameFile(err *error) {
	if *err != nil {
		*err = fmt.Errorf("the Parquet data is damaged, cut short or encrypted (%w); copy or export it again", *err)
	}
}

func (f *File) addLeaves(parent *parquet.Column) {
	for _, node := range parent.Columns() {
		c := Column{Name: strings.Join(node.Path(), "."), Kind: Nested, leaf: node.Index()}
		switch {
		case node.Repeated() || len(node.Columns()) == 1 && node.Columns()[0].Repeated():
		case node.Leaf():
			c.filledLevel = byte(node.MaxDefinitionLevel())
			c.interpret(node.Type())
		default:
			f.addLeaves(node)
			continue
		}
		f.Columns = append(f.Columns, c)
	}
}

func (c *Column) interpret(t parquet.Type) {
	var logical format.LogicalTypeValue
	if l := t.LogicalType(); l != nil {
		logical = l.Value
	}
	c.physical = t.Kind()
	c.interpretPhysical()
	switch l := logical.(type) {
	case *format.DateType:
		c.setDate(time.DateOnly, func(v parquet.Value) time.Time { return time.Unix(86400*int64(v.Int32()), 0) })
		c.fromInteger = func(days int64) float64 { return float64(86400 * days) }
	case *format.TimestampType:
		ticks := perSecond(l.Unit)
		tick := 1e9 / ticks
		moment := func(count int64) time.Time { return time.Unix(count/ticks, count%ticks*tick) }
		c.setDate(time.RFC3339Nano, func(v parquet.Value) time.Time { return moment(v.Int64()) })
		c.fromInteger = func(count int64) float64 { return seconds(moment(count)) }
	case *format.TimeType:
		c.setScaled(86400 * float64(perSecond(l.Unit)))
	case *format.DecimalType:
		if c.isArray() {
			c.setScaled(math.Pow10(int(l.Scale)))
		} else {
			c.setReal(func(v parquet.Value) float64 { return decimal(v.ByteArray(), int(l.Scale)) })
		}
	case *format.Float16Type:
		c.setReal(half)
	case *format.UUIDType:
		c.spell = func(b []byte, v parquet.Value) []byte { return hex.AppendEncode(b, v.ByteArray()) }
	case *format.IntType:
		if !l.IsSigned {
			c.setUnsigned()
		}
	}
}

func (c *Column) interpretPhysical() {
	switch c.physical {
	case parquet.Boolean:
		c.Kind = Text
		c.spell = func(b []byte, v parquet.Value) []byte { return strconv.AppendBool(b, v.Boolean()) }
	case parquet.Int32, parquet.Int64:
		c.Kind = Whole
		c.spell = func(b []byte, v parquet.Value) []byte { return strconv.AppendInt(b, signed(v), 10) }
	case parquet.Int96: // nanoseconds, and then a Julian day
		c.setDate(time.RFC3339Nano, func(v parquet.Value) time.Time {
			const unixDay = 2440588
			words := v.Int96()
			return time.Unix(86400*(int64(words[2])-unixDay), int64(words[1])<<32|int64(words[0]))
		})
	case parquet.Float:
		c.setReal(func(v parquet.Value) float64 { return float64(v.Float()) })
	case parquet.Double:
		c.setReal(parquet.Value.Double)
	default:
		c.Kind = Text
		c.spell = func(b []byte, v parquet.Value) []byte { return append(b, v.ByteArray()...) }
	}
}

func (c *Column) setReal(number func(parquet.Value) float64) {
	c.Kind, c.number = Real, number
	c.spell = func(b []byte, v parquet.Value) []byte { return strconv.AppendFloat(b, number(v), 'g', -1, 64) }
}

func (c *Column) setDate(layout string, moment func(parquet.Value) time.Time) {
	c.Kind = Date
	c.number = func(v parquet.Value) float64 { return seconds(moment(v)) }
	c.spell = func(b []byte, v parquet.Value) []byte { return moment(v).UTC().AppendFormat(b, layout) }
}

func seconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }

// setScaled makes a column of integers count fractions of a unit.
func (c *Column) setScaled(perUnit float64) {
	scaled := func(count int64) float64 { return float64(count) / perUnit }
	c.fromInteger = scaled
	c.setReal(func(v parquet.Value) float64 { return scaled(signed(v)) })
}

func (c *Column) setUnsigned() {
	mask := uint64(math.MaxUint64)
	if c.physical == parquet.Int32 {
		mask = math.MaxUint32
	}
	c.fromInteger = func(bits int64) float64 { return float64(uint64(bits) & mask) }
	c.spell = func(b []byte, v parquet.Value) []byte { return strconv.AppendUint(b, uint64(signed(v))&mask, 10) }
}

func perSecond(unit format.TimeUnit) int64 {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return 1e3
	case *format.MicroSeconds:
		return 1e6
	}
	return 1e9
}

func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// decimal scales bytes that hold an integer in two's complement, with the highest first.
func decimal(digits []byte, scale int) float64 {
	whole := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		whole.Sub(whole, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	unscaled, _ := whole.Float64()
	return unscaled / math.Pow10(scale)
}

// half widens a 16-bit float.
func half(v parquet.Value) float64 {
	b := v.ByteArray()
	sign, exponent, fraction := 1-2*float64(b[1]>>7), int(b[1]>>2&31), float64(int(b[1]&3)<<8|int(b[0]))
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
