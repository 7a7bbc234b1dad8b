; The four routines that every VGA program starts from: set a mode, wait for the
; beam, set a colour, and put a pixel.
;
; Mode 13h shows 320 x 200 pixels. Each is one byte at segment A000h, row after
; row, and picks one of the 256 entries of the palette.

%ifndef VGA_INC
%define VGA_INC

SCREEN_WIDTH            equ 320
SCREEN_HEIGHT           equ 200
VIDEO_SEGMENT           equ 0A000h
BLACK                   equ 0

BIOS_VIDEO              equ 10h         ; the interrupt; AH picks the service
VIDEO_SET_MODE          equ 00h
MODE_TEXT               equ 03h
MODE_256_COLOURS        equ 13h

DAC_WRITE_INDEX         equ 3C8h
DAC_DATA                equ 3C9h
DAC_BRIGHTEST           equ 63          ; red, green and blue have six bits each

INPUT_STATUS            equ 3DAh
IN_RETRACE              equ 1 << 3

        section .text

; set_mode: switches the video mode, which clears the screen and the palette.
;   In:       AL = the mode
;   Clobbers: AX
set_mode:
        mov     ah, VIDEO_SET_MODE
        int     BIOS_VIDEO
        ret

; wait_retrace: waits until the beam begins its way back to the top.
; A retrace that is under way does not count, or a fast machine would take
; several steps in one.
;   Clobbers: AL, DX
wait_retrace:
        mov     dx, INPUT_STATUS
.until_over:
        in      al, dx
        test    al, IN_RETRACE
        jnz     .until_over
.until_begun:
        in      al, dx
        test    al, IN_RETRACE
        jz      .until_begun
        ret

; set_palette_entry: chooses the colour that a pixel value shows.
;   In:       AL = the entry; BL = red, BH = green, CL = blue, each 0 to 63
;   Clobbers: AL, DX
set_palette_entry:
        mov     dx, DAC_WRITE_INDEX
        out     dx, al
        mov     dx, DAC_DATA
        mov     al, bl
        out     dx, al
        mov     al, bh
        out     dx, al
        mov     al, cl
        out     dx, al
        ret

; put_pixel: sets one pixel in mode 13h.
; Its offset is y * 320 + x. An 8086 multiplies slowly, but 320 is 64 + 256,
; and those are shifts.
;   In:       BX = x, DX = y, both on the screen; AL = colour; ES = VIDEO_SEGMENT
;   Out:      DI = the pixel's offset
;   Clobbers: CL, DX
put_pixel:
        mov     cl, 6
        shl     dx, cl                  ; y * 64
        mov     di, dx
        shl     dx, 1
        shl     dx, 1                   ; y * 256
        add     di, dx
        add     di, bx
        mov     [es:di], al
        ret

%endif
