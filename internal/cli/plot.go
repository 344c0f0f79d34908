package cli

import (
	"fmt"
	"image"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/recipe"
)

func (a *app) plotCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "plot DATA [FORMULA]",
		Short: "Draw the bands, as text or as a figure",
		Example: `  credible plot example:lesson
  credible plot example:growth --hold site=river -o growth.pdf
  credible plot example:disk --y 100 --title 'Disk use' --panels fit --size 160x90mm -o disk.svg`,
	}
	output := c.Flags().StringP("output", "o", "", "write a figure to `FILE`, ending in .svg, .png or .pdf")
	typedSize := c.Flags().String("size", "", "the `SIZE`: COLUMNSxROWS of text, or a figure's, as in 120x90mm or 7x5in")
	drawing := addFigureFlags(c)
	flags, background := addModelFlags(c).add(c, recipe.OfSlice, recipe.OfChart), addThemeFlag(c)
	c.RunE = a.run(flags, func(j *job) error {
		if err := checkResponses("y", drawing.targets...); err != nil {
			return err
		}
		if *output != "" {
			return j.writeFigure(*output, *typedSize, drawing)
		}
		if err := drawing.refuseInText(c); err != nil {
			return err
		}
		if len(drawing.targets) > 0 {
			j.target = drawing.targets[0]
		}
		var size image.Point
		_, err := fmt.Sscanf(*typedSize+"\n", "%dx%d\n", &size.X, &size.Y)
		if *typedSize != "" && (err != nil || !size.In(image.Rect(40, 12, 1001, 501))) {
			return usagef("--size: write COLUMNSxROWS, from 40x12 to 1000x500")
		}
		return j.printFrame(string(*background), size)
	})
	return c
}
