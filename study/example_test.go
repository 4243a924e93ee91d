package study_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spinwalk/spinwalk/cpu"
	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/perceptron"
)

// This is the study of "spinwalk perceptron capacity --n 101,201 --seeds 2000".
func Example() {
	backend, err := cpu.New(cpu.Options{})
	if err != nil {
		log.Fatal(err)
	}
	summary, err := study.Study{
		Experiment: perceptron.Capacity(),
		Params:     map[string]string{"n": "101,201"},
		Seeds:      model.Seeds{Count: 2000},
	}.Run(context.Background(), study.Machine{Backend: backend})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range summary.Table() {
		fmt.Printf("N=%v: α = %.2f ± %.3f\n", r.Value("n"), r.Float("alpha_mean"), r.Float("alpha_sem"))
	}
	// Output:
	// N=101: α = 0.37 ± 0.002
	// N=201: α = 0.30 ± 0.002
}
