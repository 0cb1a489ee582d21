package store

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

// sqliteRowsPerStatement stays far below the limit on parameters, which the driver binds in quadratic time.
const sqliteRowsPerStatement = 20

// Insert writes a slice of any number of GORM's rows, Later. Their fields must be text, whole numbers,
// truth values or bytes. PostgreSQL gets an array for each column, and so one short statement to plan.
func Insert(tx *gorm.DB, rows any) error {
	list := reflect.ValueOf(rows)
	if list.Len() == 0 {
		return nil
	}
	postgres, ok := tx.Statement.ConnPool.(*transaction)
	if !ok {
		return tx.CreateInBatches(rows, sqliteRowsPerStatement).Error
	}
	model := &gorm.Statement{DB: tx}
	if err := model.Parse(rows); err != nil {
		return err
	}
	var parameters []string
	var columns []any
	for i, name := range model.Schema.DBNames {
		column, kind := columnOf(list, model.Schema.FieldsByDBName[name])
		parameters, columns = append(parameters, fmt.Sprintf("$%d::%s[]", i+1, kind)), append(columns, column)
	}
	postgres.queued.Queue(fmt.Sprintf("INSERT INTO %s (%s) SELECT * FROM unnest(%s)",
		model.Table, strings.Join(model.Schema.DBNames, ", "), strings.Join(parameters, ", ")), columns...)
	return nil
}

func columnOf(rows reflect.Value, field *schema.Field) (array any, kind string) {
	switch field.IndirectFieldType.Kind() {
	case reflect.String:
		return arrayOf(rows, field, func(v reflect.Value) pgtype.Text { return pgtype.Text{String: v.String(), Valid: true} }), "text"
	case reflect.Bool:
		return arrayOf(rows, field, func(v reflect.Value) pgtype.Bool { return pgtype.Bool{Bool: v.Bool(), Valid: true} }), "boolean"
	case reflect.Slice:
		return arrayOf(rows, field, reflect.Value.Bytes), "bytea"
	default:
		return arrayOf(rows, field, func(v reflect.Value) pgtype.Int8 { return pgtype.Int8{Int64: v.Int(), Valid: true} }), "bigint"
	}
}

// arrayOf leaves the zero value, which is NULL, for a nil pointer.
func arrayOf[T any](rows reflect.Value, field *schema.Field, convert func(reflect.Value) T) pgtype.FlatArray[T] {
	array := make(pgtype.FlatArray[T], rows.Len())
	for i := range array {
		if value := reflect.Indirect(rows.Index(i).FieldByIndex(field.StructField.Index)); value.IsValid() {
			array[i] = convert(value)
		}
	}
	return array
}
