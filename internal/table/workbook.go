package table

import (
	"context"
	"errors"
)

func openWorkbook(context.Context, *Source, settings) (*Table, error) {
	return nil, errors.New("workbooks are not read yet")
}
