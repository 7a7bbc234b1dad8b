; Super VGA in true colour, through the VESA BIOS: find a mode, switch banks,
; and put a pixel.
;
; In true colour there is no palette. A pixel is a byte each of blue, green and
; red, and on most cards a fourth that is not used.
;
; So 640 x 480 takes over a megabyte, and a segment is only 64 KB. The segment
; at A000h becomes a window that shows one 64 KB bank of video memory at a time.
; Every maker has its own ports for moving it, and the VESA BIOS hides them.

%ifndef VESA_INC
%define VESA_INC

%include "lib/vga.inc"

VESA_DESCRIBE_CARD      equ 4F00h       ; values of AX for BIOS_VIDEO
VESA_DESCRIBE_MODE      equ 4F01h
VESA_SET_MODE           equ 4F02h
VESA_MOVE_WINDOW        equ 4F05h
VESA_SUCCESS            equ 004Fh

END_OF_MODES            equ 0FFFFh
BANK_KILOBYTES          equ 64
TRUE_COLOUR_BITS        equ 24

; The parts that we need of the BIOS's two answers. Each fills 256 bytes.
struc card_info
                        resb 14
        .modes:         resd 1          ; a far pointer to their numbers
                        resb 238
endstruc

struc mode_info
        .attributes:    resw 1
                        resb 2
        .granularity:   resw 1          ; the window moves in steps of so many KB
                        resb 10
        .pitch:         resw 1          ; bytes from one row to the next
        .width:         resw 1
        .height:        resw 1
                        resb 3
        .bits:          resb 1          ; for each pixel
                        resb 230
endstruc

MODE_IS_AVAILABLE       equ 1 << 0      ; in the attributes

struc true_colour
        .blue:          resb 1
        .green:         resb 1
        .red:           resb 1
endstruc

        section .text

; set_true_colour_mode: looks for a mode of a size, and sets it.
; Cards number their modes differently, so we ask about each in turn.
;   In:       AX = width, DX = height
;   Out:      carry set if there is none
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
set_true_colour_mode:
        mov     bp, ax
        push    ds
        pop     es
        mov     di, card
        mov     ax, VESA_DESCRIBE_CARD
        int     BIOS_VIDEO
        cmp     ax, VESA_SUCCESS
        jne     .none
.next:
        push    ds
        lds     si, [card + card_info.modes]
        mov     cx, [si]
        pop     ds
        add     word [card + card_info.modes], 2
        cmp     cx, END_OF_MODES
        je      .none

        mov     di, mode
        mov     ax, VESA_DESCRIBE_MODE
        int     BIOS_VIDEO
        cmp     ax, VESA_SUCCESS
        jne     .next
        test    byte [mode + mode_info.attributes], MODE_IS_AVAILABLE
        jz      .next
        cmp     [mode + mode_info.width], bp
        jne     .next
        cmp     [mode + mode_info.height], dx
        jne     .next
        cmp     byte [mode + mode_info.bits], TRUE_COLOUR_BITS
        jb      .next

        mov     bx, cx
        mov     ax, VESA_SET_MODE
        int     BIOS_VIDEO
        cmp     ax, VESA_SUCCESS
        jne     .next
        call    measure_mode
        clc
        ret
.none:
        stc
        ret

; measure_mode: works out what drawing needs to know of the mode just set.
;   Clobbers: AX, CL, DX
measure_mode:
        mov     al, [mode + mode_info.bits]
        mov     ah, 0
        mov     cl, 3
        shr     ax, cl
        mov     [bytes_per_pixel], ax

        mov     ax, BANK_KILOBYTES
        xor     dx, dx
        div     word [mode + mode_info.granularity]
        mov     [steps_per_bank], ax
        mov     word [bank], 0          ; where a new mode leaves the window
        ret

; set_bank: makes the window show a bank. The BIOS is slow, so it is called only
; if the window is elsewhere. Draw from the top down, and that is seldom.
;   In:       DX = the bank
;   Clobbers: AX, BX
set_bank:
        cmp     dx, [bank]
        je      .done
        mov     [bank], dx
        mov     ax, [steps_per_bank]
        mul     dx
        mov     dx, ax
        xor     bx, bx                  ; the first window; some cards have two
        mov     ax, VESA_MOVE_WINDOW
        int     BIOS_VIDEO
        mov     dx, [bank]
.done:
        ret

; put_true_pixel: sets one pixel.
; Its address, y * pitch + x * bytes_per_pixel, has 32 bits. The upper half is
; the bank, and the lower half is the offset in the window.
;   In:       BX = x, DX = y, both on the screen; SI = a true_colour;
;             ES = VIDEO_SEGMENT
;   Clobbers: AX, BX, CX, DX, SI, DI
put_true_pixel:
        mov     cx, dx
        mov     ax, [bytes_per_pixel]
        mul     bx
        mov     di, ax
        mov     ax, [mode + mode_info.pitch]
        mul     cx
        add     di, ax
        adc     dx, 0
        call    set_bank

        mov     cx, true_colour_size
.next:
        movsb
        test    di, di                  ; a pixel of three bytes may lie in two banks
        jnz     .same_bank
        inc     dx
        call    set_bank
.same_bank:
        loop    .next
        ret

        section .bss

card:           resb card_info_size
mode:           resb mode_info_size
bytes_per_pixel: resw 1
steps_per_bank: resw 1
bank:           resw 1                  ; the one that the window shows

%endif
