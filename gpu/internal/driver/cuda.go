//go:build cuda && linux

package driver

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/spinwalk/spinwalk/gpu/internal/shim"
)

// Installed reports whether the driver can be loaded.
func Installed() bool { return shim.Open() == nil }

// Open loads the driver and lists its devices.
func Open() (System, error) {
	if err := shim.Open(); err != nil {
		return System{}, fmt.Errorf("no NVIDIA driver (%w); install one, and in a container pass the GPU in", err)
	}
	switch status := shim.Init(); status {
	case 0:
	case int(cu.NoDevice):
		return System{Version: cu.Version()}, nil
	default:
		return System{}, fmt.Errorf("%w; see whether nvidia-smi works", statusError("starting the NVIDIA driver", status))
	}
	count, err := cu.NumDevices()
	system := System{Version: cu.Version()}
	for i := 0; i < count && err == nil; i++ {
		d := new(device)
		err = d.describe(i)
		system.Devices = append(system.Devices, d)
	}
	return system, explain("listing the GPUs", err)
}

// explain asks the driver what an error from cu means, as cu knows only the older codes.
func explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	if code := reflect.ValueOf(err); code.CanInt() {
		return statusError(doing, int(code.Int()))
	}
	return fmt.Errorf("%s: %w", doing, err)
}

func statusError(doing string, status int) error {
	if status == int(cu.OutOfMemory) {
		return fmt.Errorf("%s: %w", doing, ErrOutOfMemory)
	}
	name, description := shim.Explain(status)
	return fmt.Errorf("%s: %s (%s, %d)", doing, description, name, status)
}

type device struct {
	handle     cu.Device
	properties Properties

	// The context and its streams last as long as the process.
	create  sync.Once
	context cu.CUContext
	streams [Streams]cu.Stream
	broken  error
}

func (d *device) describe(ordinal int) (err error) {
	if d.handle, err = cu.GetDevice(ordinal); err != nil {
		return err
	}
	p := &d.properties
	for attribute, value := range map[cu.DeviceAttribute]*int{
		cu.ComputeCapabilityMajor: &p.Major, cu.ComputeCapabilityMinor: &p.Minor,
		cu.MultiprocessorCount: &p.Multiprocessors, cu.ClockRate: &p.ClockKHz, shim.MaxSharedMemory: &p.SharedBytes,
	} {
		if *value, err = d.handle.Attribute(attribute); err != nil {
			return err
		}
	}
	if p.Name, err = d.handle.Name(); err != nil {
		return err
	}
	p.MemoryBytes, err = d.handle.TotalMem()
	return err
}

func (d *device) Properties() Properties { return d.properties }

func (d *device) Bind() error {
	d.create.Do(func() {
		if d.context, d.broken = d.handle.RetainPrimaryCtx(); d.broken == nil {
			d.broken = cu.SetCurrentContext(d.context)
		}
		// Default streams keep their order with the copies.
		for i := 0; i < Streams && d.broken == nil; i++ {
			d.streams[i], d.broken = cu.MakeStream(cu.DefaultStream)
		}
	})
	if d.broken != nil {
		return explain("opening the GPU", d.broken)
	}
	return explain("opening the GPU", cu.SetCurrentContext(d.context))
}

func (d *device) FreeMemory() (int64, error) {
	free, _, err := cu.MemInfo()
	return free, explain("asking for free memory", err)
}

func (d *device) Alloc(bytes int64) (uint64, error) {
	address, err := cu.MemAlloc(bytes)
	return uint64(address), explain(fmt.Sprintf("allocating %d bytes", bytes), err)
}

func (d *device) Free(address uint64) error {
	return explain("freeing memory", cu.MemFree(cu.DevicePtr(address)))
}

func (d *device) Upload(address uint64, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	return explain("copying to the GPU", cu.MemcpyHtoD(cu.DevicePtr(address), unsafe.Pointer(&data[0]), int64(len(data))))
}

func (d *device) Download(data []byte, address uint64) error {
	if len(data) == 0 {
		return nil
	}
	return explain("copying from the GPU", cu.MemcpyDtoH(unsafe.Pointer(&data[0]), cu.DevicePtr(address), int64(len(data))))
}

func (d *device) Zero(address uint64, bytes int64) error {
	return explain("clearing memory", cu.MemsetD8(cu.DevicePtr(address), 0, bytes))
}

func (d *device) Synchronize() error { return explain("running a kernel", cu.Synchronize()) }

func (d *device) Load(ptx, name string) (Kernel, error) {
	module, err := cu.LoadData(ptx)
	if err != nil {
		return nil, explain("compiling kernel "+name, err)
	}
	k := &kernel{device: d, name: name}
	if k.function, err = module.Function(name); err != nil {
		return nil, explain("finding kernel "+name, err)
	}
	// A cu.Function is a struct of one handle. No kernel has static shared memory.
	if status := shim.AllowSharedMemory(unsafe.Pointer(&k.function), d.properties.SharedBytes); status != 0 {
		return nil, statusError("preparing kernel "+name, status)
	}
	return k, nil
}

type kernel struct {
	function cu.Function
	device   *device
	name     string
}

func (k *kernel) Resident(threads, sharedBytes int) (int, error) {
	blocks, err := k.function.MaxActiveBlocksPerMultiProcessor(threads, int64(sharedBytes))
	return blocks, explain("sizing kernel "+k.name, err)
}

func (k *kernel) Launch(stream, blocks, threads, sharedBytes int, arguments []uint64) error {
	pointers := make([]unsafe.Pointer, len(arguments))
	for i := range arguments {
		pointers[i] = unsafe.Pointer(&arguments[i])
	}
	return explain("launching kernel "+k.name, k.function.Launch(blocks, 1, 1, threads, 1, 1, sharedBytes, k.device.streams[stream], pointers))
}
