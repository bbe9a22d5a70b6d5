/*
 * Assembly as numerical libraries and JIT compilers have it. Each function makes a frame and then
 * either calls its argument or, if that is NULL, stops at an illegal instruction of four bytes.
 */
#if defined(__x86_64__)
#define BODY                                                              \
  "push %rbx; sub $4000, %rsp; movq $0, (%rsp); test %rdi, %rdi; jz 1f\n" \
  "call *%rdi; jmp 2f; 1: ud2; ud2; 2: add $4000, %rsp; pop %rbx; ret\n"
#else
#define BODY                                                              \
  "stp x29, x30, [sp, -32]!; mov x29, sp; sub sp, sp, 4000; cbz x0, 1f\n" \
  "blr x0; b 2f; 1: .inst 0; 2: add sp, sp, 4000; ldp x29, x30, [sp], 32; ret\n"
#endif

#define FUNCTION(name, body)                                                                     \
  __asm__(".pushsection .text; .balign 16; .globl " #name "; .type " #name ", %function\n" #name \
          ":\n" body ".size " #name ", . - " #name                                               \
          "\n"                                                                                   \
          ".globl " #name "_end\n" #name "_end: .popsection")

FUNCTION(without_table, BODY);

/* The table says that it has no frame. */
FUNCTION(with_wrong_table, ".cfi_startproc\n" BODY ".cfi_endproc\n");
