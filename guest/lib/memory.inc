; Memory beyond the program's own 64 KB.
;
; DOS gives a .COM program all free memory, so there is nothing to ask for: we
; only keep count of how much is in use. The unit is the paragraph, the 16 bytes
; from one segment to the next.

%ifndef MEMORY_INC
%define MEMORY_INC

%include "lib/dos.inc"

PARAGRAPH               equ 16
PROGRAM_PARAGRAPHS      equ 10000h / PARAGRAPH

        section .text

; allocate: reserves a block, or fails. It holds whatever was there before.
;   In:       AX = its size in paragraphs
;   Out:      AX = its segment
;   Clobbers: DX
allocate:
        mov     dx, ax
        mov     ax, cs
        add     ax, [paragraphs_used]
        add     [paragraphs_used], dx
        add     dx, ax
        jc      .full
        cmp     dx, [PSP_MEMORY_END]
        ja      .full
        ret
.full:
        mov     si, out_of_memory
        jmp     fail

; release: gives back a block and all that were allocated after it.
;   In:       AX = its segment
;   Clobbers: AX, DX
release:
        mov     dx, cs
        sub     ax, dx
        mov     [paragraphs_used], ax
        ret

        section .data

paragraphs_used: dw PROGRAM_PARAGRAPHS
out_of_memory:  db "not enough memory: an effect may need 565 KB", 0

%endif
