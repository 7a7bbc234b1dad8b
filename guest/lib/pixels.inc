; Pictures made of loose pixels, shown without flicker on a single page.
;
; The slow work of a step only fills a list. When the beam has left the screen,
; the old pixels are erased and the new ones drawn before it comes back.
;
; Define MAX_PIXELS, the most that one picture holds, before including this.

%ifndef PIXELS_INC
%define PIXELS_INC

%include "lib/vga.inc"

struc pixel
        .x:             resw 1
        .y:             resb 1
        .colour:        resb 1
endstruc

        section .text

; list_pixel: adds a pixel to the next picture. Later ones cover earlier ones.
;   In:       AX = x, DL = y, both on the screen; DH = colour
;   Clobbers: DI
list_pixel:
        mov     di, [listed_end]
        mov     [di + pixel.x], ax
        mov     [di + pixel.y], dx      ; and the colour after it
        add     word [listed_end], pixel_size
        ret

; show_pixels: at the next retrace, replaces the picture with the listed pixels,
; and empties the list.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
show_pixels:
        mov     ax, VIDEO_SEGMENT
        mov     es, ax
        call    wait_retrace
        call    erase_pixels
        call    draw_pixels
        mov     word [listed_end], listed
        ret

; erase_pixels: blacks out what draw_pixels drew last.
;   In:       ES = VIDEO_SEGMENT
;   Clobbers: AX, CX, SI, DI
erase_pixels:
        mov     si, drawn
        mov     cx, [drawn_end]
        sub     cx, si
        shr     cx, 1
        jcxz    .done
.next:
        lodsw
        mov     di, ax
        mov     byte [es:di], BLACK
        loop    .next
.done:
        ret

; draw_pixels: draws the listed pixels, and notes their offsets for erasing.
;   In:       ES = VIDEO_SEGMENT
;   Clobbers: AL, BX, CL, DX, SI, DI, BP
draw_pixels:
        mov     si, listed
        mov     bp, drawn
        jmp     .test
.next:
        mov     bx, [si + pixel.x]
        mov     dl, [si + pixel.y]
        mov     dh, 0
        mov     al, [si + pixel.colour]
        call    put_pixel
        mov     [bp], di
        add     bp, 2
        add     si, pixel_size
.test:
        cmp     si, [listed_end]
        jb      .next
        mov     [drawn_end], bp
        ret

        section .data

listed_end:     dw listed
drawn_end:      dw drawn

        section .bss

listed:         resb MAX_PIXELS * pixel_size
drawn:          resw MAX_PIXELS

%endif
