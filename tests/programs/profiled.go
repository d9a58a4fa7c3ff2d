// Writes a CPU, heap, mutex and block profile of itself.
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"time"
)

var kept [][]byte
var sum uint64

func mix(x uint64) uint64 {
	return x*6364136223846793005 + x>>7 + 1
}

//go:noinline
func spin(depth int) {
	if depth > 0 {
		spin(depth - 1)
	}
	for i := 0; i < 20000000; i++ {
		sum = mix(sum)
	}
}

func create(name string) *os.File {
	file, err := os.Create(name + ".pb.gz")
	if err != nil {
		panic(err)
	}
	return file
}

func main() {
	var lock sync.Mutex
	var group sync.WaitGroup

	runtime.SetMutexProfileFraction(1)
	runtime.SetBlockProfileRate(1)
	pprof.StartCPUProfile(create("cpu"))
	spin(3)
	pprof.StopCPUProfile()
	for i := 0; i < 8; i++ {
		group.Add(1)
		go func() {
			lock.Lock()
			kept = append(kept, make([]byte, 1<<20))
			time.Sleep(2 * time.Millisecond)
			lock.Unlock()
			group.Done()
		}()
	}
	group.Wait()
	runtime.GC()
	for _, name := range []string{"heap", "mutex", "block"} {
		pprof.Lookup(name).WriteTo(create(name), 0)
	}
}
