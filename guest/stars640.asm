; stars640.com: the flight of stars.asm, in 640 x 480 and true colour.
;
; Johannes Spohr's VGA course (1996) announces Super VGA as its next part.
;
; With no palette to share, every star has a colour of its own, and fades
; through 250 shades of it. The price is banks. Stars come in any order, and
; nearly each would move the window. So they are first sorted into a list for
; each row, and the screen is redrawn from the top down, ahead of the beam.

        cpu     8086
        org     100h

WIDTH                   equ 640
HEIGHT                  equ 480
STAR_COUNT              equ 1000
FIELD_DEPTH             equ 1000
NEAREST                 equ 4           ; any nearer, and IDIV could overflow
LENS                    equ 256
SPEED                   equ 4
SEED                    equ 1996
PALEST                  equ 128         ; blue, green and red are each this or more

        jmp     main

%include "lib/dos.inc"
%include "lib/keyboard.inc"
%include "lib/random.inc"
%include "lib/vesa.inc"
%include "lib/vga.inc"

struc star
        .x:             resw 1
        .y:             resw 1
        .depth:         resw 1          ; beyond NEAREST
        .colour:        resb true_colour_size
endstruc

; A star as one picture shows it.
struc dot
        .next:          resw 1          ; in the same row, or 0
        .x:             resw 1
        .colour:        resb true_colour_size
endstruc

struc picture
        .rows:          resw HEIGHT     ; the first dot of each, or 0
        .dots:          resb STAR_COUNT * dot_size
endstruc

        section .text

main:
        mov     ax, WIDTH
        mov     dx, HEIGHT
        call    set_true_colour_mode
        mov     si, no_mode
        jnc     .start
        jmp     fail
.start:
        call    scatter_stars
        mov     di, [shown]
        call    empty_picture
.step:
        call    list_stars
        call    wait_retrace
        call    show_picture
        call    exit_on_key
        jmp     .step

; scatter_stars: gives every star a random place and colour.
;   Clobbers: AX, BX, CX, DX, DI, BP, ES
scatter_stars:
        mov     ax, SEED
        cwd
        call    set_seed
        push    ds
        pop     es
        mov     di, stars
.next:
        mov     ax, WIDTH
        call    random
        sub     ax, WIDTH / 2
        stosw
        mov     ax, HEIGHT
        call    random
        sub     ax, HEIGHT / 2
        stosw
        mov     ax, FIELD_DEPTH
        call    random
        stosw
        mov     bp, true_colour_size
.level:
        mov     ax, 256 - PALEST
        call    random
        add     al, PALEST
        stosb
        dec     bp
        jnz     .level
        cmp     di, stars_end
        jb      .next
        ret

; empty_picture: leaves a picture with no dots.
;   In:       DI = the picture
;   Out:      DI = the room for its dots
;   Clobbers: AX, CX, ES
empty_picture:
        push    ds
        pop     es
        xor     ax, ax
        mov     cx, HEIGHT
        rep stosw
        ret

; list_stars: moves each star, and gives those in view a dot in the next picture.
;   Clobbers: AX, BX, CX, DX, SI, DI, ES
list_stars:
        mov     di, [coming]
        call    empty_picture
        mov     si, stars
.next:
        sub     word [si + star.depth], SPEED
        jae     .ahead
        add     word [si + star.depth], FIELD_DEPTH
.ahead:
        mov     cx, [si + star.depth]
        add     cx, NEAREST

        mov     ax, LENS
        imul    word [si + star.x]
        idiv    cx
        add     ax, WIDTH / 2
        cmp     ax, WIDTH               ; unsigned, so this catches both edges
        jae     .skip
        mov     [di + dot.x], ax

        mov     ax, LENS
        imul    word [si + star.y]
        idiv    cx
        add     ax, HEIGHT / 2
        cmp     ax, HEIGHT
        jae     .skip

        mov     bx, [coming]            ; put the dot at the head of its row
        add     bx, ax
        add     bx, ax
        mov     ax, di
        xchg    ax, [bx + picture.rows]
        mov     [di + dot.next], ax
        call    shade_dot
        add     di, dot_size
.skip:
        add     si, star_size
        cmp     si, stars_end
        jb      .next
        ret

; shade_dot: gives a dot its star's colour, dimmed by the distance.
;   In:       SI = the star, DI = the dot
;   Clobbers: AX, BX, CX
shade_dot:
        mov     cx, [si + star.depth]
        shr     cx, 1
        shr     cx, 1
        not     cl                      ; 255 - depth / 4, in 256ths
        mov     bx, true_colour_size - 1
.next:
        mov     al, [si + bx + star.colour]
        mul     cl
        mov     [di + bx + dot.colour], ah
        dec     bx
        jns     .next
        ret

; show_picture: row by row, erases the dots on show and draws the coming ones.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
show_picture:
        mov     ax, VIDEO_SEGMENT
        mov     es, ax
        mov     word [row], 0
.row:
        mov     bx, [shown]
        call    first_dot
        jz      .erased
.erase:
        mov     si, black
        call    put_dot
        jnz     .erase
.erased:
        mov     bx, [coming]
        call    first_dot
        jz      .drawn
.draw:
        lea     si, [bp + dot.colour]
        call    put_dot
        jnz     .draw
.drawn:
        inc     word [row]
        cmp     word [row], HEIGHT
        jb      .row

        mov     ax, [shown]
        xchg    ax, [coming]
        mov     [shown], ax
        ret

; first_dot: begins the list of the present row.
;   In:       BX = the picture
;   Out:      BP = the dot; the zero flag is set if there is none
;   Clobbers: SI
first_dot:
        mov     si, [row]
        shl     si, 1
        mov     bp, [bx + si + picture.rows]
        test    bp, bp
        ret

; put_dot: colours a dot's pixel, and goes on to the next of its row.
;   In:       BP = the dot, SI = a true_colour, ES = VIDEO_SEGMENT
;   Out:      as first_dot
;   Clobbers: AX, BX, CX, DX, SI, DI
put_dot:
        mov     bx, [bp + dot.x]
        mov     dx, [row]
        call    put_true_pixel
        mov     bp, [bp + dot.next]
        test    bp, bp
        ret

        section .data

shown:          dw pictures
coming:         dw pictures + picture_size
black:          db 0, 0, 0
no_mode:        db "this needs a VESA card with 640x480 in true colour", 0

        section .bss

row:            resw 1
pictures:       resb 2 * picture_size
stars:          resb STAR_COUNT * star_size
stars_end:
