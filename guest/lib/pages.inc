; Two pages in unchained 320 x 200: one is drawn while the other is shown, so no
; picture is ever seen half done, however long it takes.
;
; The VGA has four planes of 64 KB, and mode 13h wastes three quarters of them
; to look like plain memory. Unchained, pixel (x, y) is byte y * 80 + x / 4 of
; plane x mod 4. A column lies in one plane, so the effects draw by columns.

%ifndef PAGES_INC
%define PAGES_INC

%include "lib/vga.inc"

PLANE_COUNT             equ 4
ROW_BYTES               equ SCREEN_WIDTH / PLANE_COUNT
PAGE_BYTES              equ ROW_BYTES * SCREEN_HEIGHT
SECOND_PAGE             equ 4000h       ; differs from the first in one byte only

; Each chip has an index port, and a data port after it. A word written to the
; first picks a register with AL and sets it to AH.
SEQUENCER               equ 3C4h
MAP_MASK                equ 02h         ; a bit for each plane that takes writes
ALL_PLANES              equ 1111b
MEMORY_MODE             equ 04h
UNCHAINED               equ 06h

GRAPHICS                equ 3CEh
READ_MAP                equ 04h         ; the plane that answers reads

CRTC                    equ 3D4h
START_ADDRESS_HIGH      equ 0Ch
UNDERLINE_LOCATION      equ 14h
NO_DOUBLE_WORDS         equ 00h
MODE_CONTROL            equ 17h
COUNT_BYTES             equ 0E3h

; set_register CHIP, REGISTER, VALUE
;   Clobbers: AX, DX
%macro set_register 3
        mov     dx, %1
        mov     ax, (%3) << 8 | %2
        out     dx, ax
%endmacro

        section .text

; set_paged_mode: switches to unchained 320 x 200 and shows a black page.
;   Clobbers: AX, CX, DX, DI, ES
set_paged_mode:
        mov     al, MODE_256_COLOURS
        call    set_mode
        call    wait_retrace            ; the rest is done before the beam is back
        set_register SEQUENCER, MEMORY_MODE, UNCHAINED
        call    clear_page              ; the BIOS cleared only what mode 13h shows
        set_register CRTC, UNDERLINE_LOCATION, NO_DOUBLE_WORDS
        set_register CRTC, MODE_CONTROL, COUNT_BYTES
        xor     word [hidden_page], SECOND_PAGE >> 4
        ret

; clear_page: blacks out the hidden page, all four planes at once.
;   Clobbers: AX, CX, DX, DI, ES
clear_page:
        set_register SEQUENCER, MAP_MASK, ALL_PLANES
        mov     es, [hidden_page]
        xor     di, di
        mov     ax, BLACK << 8 | BLACK
        mov     cx, PAGE_BYTES / 2
        rep stosw
        ret

; flip_pages: shows the hidden page, and waits until the other one is hidden.
; The VGA takes up a new start address during the retrace. Ours is written
; outside one, so that there is no doubt which retrace that is.
;   Clobbers: AX, CL, DX
flip_pages:
        mov     dx, INPUT_STATUS
.in_retrace:
        in      al, dx
        test    al, IN_RETRACE
        jnz     .in_retrace
        mov     ax, [hidden_page]
        mov     cl, 4
        shl     ax, cl                  ; from a segment to an offset in the VGA
        mov     al, START_ADDRESS_HIGH
        mov     dx, CRTC
        out     dx, ax
        call    wait_retrace
        xor     word [hidden_page], SECOND_PAGE >> 4
        ret

; select_pixel: opens a pixel's plane for writing. The pixels below it follow,
; ROW_BYTES apart.
;   In:       BX = x, AL = y, both on the screen
;   Out:      DI = the pixel's offset in a page, CL = its plane
;   Clobbers: AX, DX
select_pixel:
        mov     ah, ROW_BYTES
        mul     ah
        mov     di, bx
        shr     di, 1
        shr     di, 1
        add     di, ax
        mov     cl, bl
        and     cl, PLANE_COUNT - 1
        mov     ax, 1 << 8 | MAP_MASK
        shl     ah, cl
        mov     dx, SEQUENCER
        out     dx, ax
        ret

; select_readable_pixel: the same, for reading too.
;   In:       BX = x, AL = y, both on the screen
;   Out:      DI = the pixel's offset in a page
;   Clobbers: AX, CL, DX
select_readable_pixel:
        call    select_pixel
        mov     al, READ_MAP
        mov     ah, cl
        mov     dx, GRAPHICS
        out     dx, ax
        ret

        section .data

hidden_page:    dw VIDEO_SEGMENT        ; its segment

%endif
