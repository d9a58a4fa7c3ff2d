#include "registers.h"

#if defined(__x86_64__)
#include <sys/ptrace.h>
#include <sys/user.h>

enum { CODE_SEGMENT_64 = 0x33, SYSCALL_BYTES = 2 };

_Static_assert(sizeof(struct user_regs_struct) <= sizeof(uint64_t[REGISTER_WORDS]), "room");

const bool registers_are_known = true;

bool registers_get(uint32_t tid, struct registers *registers)
{
	struct user_regs_struct r;

	if (ptrace(PTRACE_GETREGS, tid, 0, &r) < 0 || r.cs != CODE_SEGMENT_64)
		return false;
	*registers = (struct registers){
		.call = { r.orig_rax, { r.rdi, r.rsi, r.rdx, r.r10, r.r8, r.r9 } },
		.result = (int64_t)r.rax,
		.sp = r.rsp,
		.for_unwinding = { r.rax, r.rbx, r.rcx, r.rdx, r.rsi, r.rdi, r.rbp, r.rsp, r.rip,
				   r.r8, r.r9, r.r10, r.r11, r.r12, r.r13, r.r14, r.r15 }
	};
	memcpy(registers->raw, &r, sizeof(r));
	return true;
}

/* With no call in progress, the kernel will restart none. */
static struct user_regs_struct outside_any_call(const struct registers *registers)
{
	struct user_regs_struct r;

	memcpy(&r, registers->raw, sizeof(r));
	r.orig_rax = NONE;
	return r;
}

static struct user_regs_struct ready_for(const struct registers *registers, struct system_call call)
{
	struct user_regs_struct r = outside_any_call(registers);

	r.rax = call.number;
	r.rdi = call.arguments[0];
	r.rsi = call.arguments[1];
	r.rdx = call.arguments[2];
	r.r10 = call.arguments[3];
	r.r8 = call.arguments[4];
	r.r9 = call.arguments[5];
	return r;
}

void registers_return(uint32_t tid, const struct registers *registers, int64_t result)
{
	struct user_regs_struct r = outside_any_call(registers);

	r.rax = (uint64_t)result;
	ptrace(PTRACE_SETREGS, tid, 0, &r);
}

void registers_repeat(uint32_t tid, const struct registers *registers, struct system_call call)
{
	struct user_regs_struct r = ready_for(registers, call);

	r.rip -= SYSCALL_BYTES;
	ptrace(PTRACE_SETREGS, tid, 0, &r);
}

/* The exec's own result will overwrite %rax, so the code is: mov $NUMBER, %eax; syscall; hlt. */
bool registers_start_with(uint32_t tid, const struct registers *registers, struct system_call call)
{
	struct user_regs_struct r = ready_for(registers, call);
	uint64_t code = UINT64_C(0xf4050f00000000b8) | call.number << 8;

	return ptrace(PTRACE_POKETEXT, tid, r.rip, code) == 0 &&
	       ptrace(PTRACE_SETREGS, tid, 0, &r) == 0;
}

#else
/* On arm64 a call's result replaces its first argument, so an interrupted one cannot be repeated.
 */
const bool registers_are_known = false;

bool registers_get(uint32_t tid, struct registers *registers)
{
	(void)tid, (void)registers;
	return false;
}

void registers_return(uint32_t tid, const struct registers *registers, int64_t result)
{
	(void)tid, (void)registers, (void)result;
}

void registers_repeat(uint32_t tid, const struct registers *registers, struct system_call call)
{
	(void)tid, (void)registers, (void)call;
}

bool registers_start_with(uint32_t tid, const struct registers *registers, struct system_call call)
{
	(void)tid, (void)registers, (void)call;
	return false;
}
#endif
