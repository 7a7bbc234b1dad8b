; Macros for the test programs, which check themselves. The harness includes this file ahead of each.

PSP             equ 0192h
TICKS           equ 46Ch

%macro pass 0
        dos     4C00h
%endmacro

; Crashes, so that the report shows the registers and the comparison that failed.
%macro fail 0
        int     6
%endmacro

; Fails unless a condition holds: `require nc`.
%macro require 1
        j%+1    %%holds
        fail
%%holds:
%endmacro

%macro expect 2
        cmp     %1, %2
        require e
%endmacro

%macro expect_between 3
        cmp     %1, %2
        require ae
        cmp     %1, %3
        require be
%endmacro

; Fails unless the bytes at an offset in DS are the ones listed. Clobbers CX, SI, DI and ES.
%macro expect_bytes 2+
        mov     si, %1
        mov     di, %%bytes
        mov     cx, %%end - %%bytes
        push    cs
        pop     es
        jmp     %%end
%%bytes: db     %2
%%end:  repe cmpsb
        require e
%endmacro

; Calls an interrupt with a value in AX.
%macro bios 2
        mov     ax, %2
        int     %1
%endmacro

%macro dos 1
        bios    21h, %1
%endmacro

%macro dos_ok 1
        stc
        dos     %1
        require nc
%endmacro

%macro dos_error 2
        dos     %1
        require c
        expect  ax, %2
%endmacro

; Points a register at a zero-ended string.
%macro name 2
        mov     %1, %%text
        jmp     %%end
%%text: db      %2, 0
%%end:
%endmacro

%macro outb 2
        mov     al, %2
        out     %1, al
%endmacro

; Writes a word to one port, low byte first.
%macro outw 2
        outb    %1, (%2) & 0FFh
        outb    %1, (%2) >> 8
%endmacro

%macro expect_port 2
        mov     dx, %1
        in      al, dx
        expect  al, %2
%endmacro

; Reads AX from one port, low byte first.
%macro inw 1
        in      al, %1
        xchg    al, ah
        in      al, %1
        xchg    al, ah
%endmacro

; Sets a vector, and keeps the old one for `chain`.
%macro hook 2
        dos     3500h + %1
        mov     [cs:5Ch], bx
        mov     [cs:5Eh], es
        mov     dx, %2
        dos     2500h + %1
        xor     cx, cx
%endmacro

%macro chain 0
        jmp     far [cs:5Ch]
%endmacro

; Waits for a number of microseconds. At the harness's usual speed, each is one instruction.
%macro sleep 1
        mov     cx, (%1) >> 16
        mov     dx, (%1) & 0FFFFh
        bios    15h, 8600h
%endmacro

; Runs about that many instructions.
%macro spin 1
        mov     cx, %1
        loop    $
%endmacro

%macro set_segment 2
        mov     ax, %2
        mov     %1, ax
%endmacro

; The header of an .EXE whose image runs from `image` to `image_end`, entered at its start.
; Takes the least and the most extra paragraphs, and the offset of one word to relocate.
%macro exe_header 3
        section header
        db      "MZ"
        dw      (32 + image_end - image) % 512, (32 + image_end - image + 511) / 512
        dw      1, 2, %1, %2                    ; relocations, the header's paragraphs, memory
        dw      40h, 200h, 0, 0, 0              ; SS, SP, checksum, IP, CS
        dw      1Ch, 0, %3, 0
        section code follows=header vstart=0
image:
%endmacro
