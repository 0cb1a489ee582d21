package store

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgtype"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"
)

var schemas sync.Map

// Rows is an argument that a statement reads as a table, as in "FROM ? AS added". The statement's text is
// the same for one row as for thousands. R is a struct, or a pointer to one, of text, whole numbers, truth values and bytes.
type Rows[R any] []R

// Value is a row with one column, "item".
type Value[V any] struct{ Item V }

func Values[V any](list []V) Rows[Value[V]] {
	rows := make(Rows[Value[V]], len(list))
	for i, item := range list {
		rows[i].Item = item
	}
	return rows
}

func (Rows[R]) schema() *schema.Schema {
	parsed, err := schema.Parse(new(R), &schemas, schema.NamingStrategy{})
	if err != nil {
		panic(err)
	}
	return parsed
}

// GormValue gives PostgreSQL an array for each column, and SQLite, which has no arrays, one JSON list.
func (r Rows[R]) GormValue(_ context.Context, db *gorm.DB) clause.Expr {
	columns, list := r.schema(), reflect.ValueOf(r)
	if isSQLite(db) {
		return jsonTable(list, columns)
	}
	var parameters []string
	var arrays []any
	for _, name := range columns.DBNames {
		array, kind := columnOf(list, columns.FieldsByDBName[name])
		parameters, arrays = append(parameters, "?::"+kind+"[]"), append(arrays, array)
	}
	return gorm.Expr("(SELECT * FROM unnest("+strings.Join(parameters, ", ")+") AS list ("+strings.Join(columns.DBNames, ", ")+"))", arrays...)
}

// cell returns one field of one row, which is not valid for a nil pointer.
func cell(list reflect.Value, row int, field *schema.Field) reflect.Value {
	return reflect.Indirect(reflect.Indirect(list.Index(row)).FieldByIndex(field.StructField.Index))
}

func columnOf(list reflect.Value, field *schema.Field) (array any, kind string) {
	switch field.IndirectFieldType.Kind() {
	case reflect.String:
		return arrayOf(list, field, func(v reflect.Value) pgtype.Text { return pgtype.Text{String: v.String(), Valid: true} }), "text"
	case reflect.Bool:
		return arrayOf(list, field, func(v reflect.Value) pgtype.Bool { return pgtype.Bool{Bool: v.Bool(), Valid: true} }), "boolean"
	case reflect.Slice:
		return arrayOf(list, field, reflect.Value.Bytes), "bytea"
	default:
		return arrayOf(list, field, func(v reflect.Value) pgtype.Int8 { return pgtype.Int8{Int64: v.Int(), Valid: true} }), "bigint"
	}
}

// arrayOf returns a struct, because GORM would spread a slice over many parameters.
func arrayOf[T any](list reflect.Value, field *schema.Field, convert func(reflect.Value) T) pgtype.Array[T] {
	elements := make([]T, list.Len())
	for i := range elements {
		if value := cell(list, i, field); value.IsValid() {
			elements[i] = convert(value)
		}
	}
	return pgtype.Array[T]{Elements: elements, Dims: []pgtype.ArrayDimension{{Length: int32(len(elements)), LowerBound: 1}}, Valid: true}
}

func jsonTable(list reflect.Value, columns *schema.Schema) clause.Expr {
	var selected []string
	rows := make([][]any, list.Len())
	for position, name := range columns.DBNames {
		field, read := columns.FieldsByDBName[name], "value ->> %d AS %s"
		if field.IndirectFieldType.Kind() == reflect.Slice {
			read = "unhex(value ->> %d) AS %s"
		}
		selected = append(selected, fmt.Sprintf(read, position, name))
		for i := range rows {
			rows[i] = append(rows[i], jsonCell(cell(list, i, field)))
		}
	}
	text, _ := json.Marshal(rows) // Every value that jsonCell returns can be encoded.
	return gorm.Expr("(SELECT "+strings.Join(selected, ", ")+" FROM jsonb_each(?))", string(text))
}

func jsonCell(value reflect.Value) any {
	switch {
	case value.CanInt():
		return value.Int()
	case !value.IsValid() || value.Kind() == reflect.Slice && value.IsNil():
		return nil
	case value.Kind() == reflect.Slice:
		return hex.EncodeToString(value.Bytes())
	}
	return value.Interface()
}

// Lookup returns a query that finds, for each row of "wanted", the rows of a table, "found", that meet a condition.
// It looks each one up in an index. With a plain join, PostgreSQL might scan a table that it takes to be small.
func Lookup[R any](db *gorm.DB, wanted []R, table, condition string) *gorm.DB {
	return db.Table(fmt.Sprintf(ByDialect(db,
		"? AS wanted CROSS JOIN LATERAL (SELECT * FROM %s AS found WHERE %s OFFSET 0) AS found",
		"? AS wanted CROSS JOIN %s AS found ON %s"), table, condition), Rows[R](wanted))
}

// Unestimated hides a condition from PostgreSQL's statistics, for a table that is joined to Rows by its key. Statistics from
// before a void say that no vote is voided, and PostgreSQL would then compare each voided vote with every one of the Rows.
func Unestimated(condition string) string { return "COALESCE(" + condition + ", false)" }

// EachRow scans each row of a query into some places, and then calls visit. It keeps no row in memory.
func EachRow(query *gorm.DB, places []any, visit func()) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(places...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// ByDialect picks between two spellings of some SQL.
func ByDialect(db *gorm.DB, postgres, sqlite string) string {
	if isSQLite(db) {
		return sqlite
	}
	return postgres
}

func isSQLite(db *gorm.DB) bool { return db.Name() == "sqlite" }
