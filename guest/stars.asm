; stars.com [SPEED [SEED]]: a flight through a thousand stars.
;
; After the starfield in part 9 of Johannes Spohr's VGA course (1996).
;
; Dividing a star's x and y by its depth is all that perspective is: far stars
; crowd in the middle, and near ones rush to the edges.

        cpu     8086
        org     100h

STAR_COUNT              equ 1000
FIELD_WIDTH             equ 640
FIELD_HEIGHT            equ 400
FIELD_DEPTH             equ 1000        ; depths run from 1 to this, then wrap
VISIBLE_DEPTH           equ 500         ; from here on a star is too far to see
DEPTH_PER_GREY          equ 10
LENS_SHIFT              equ 7           ; x and y are magnified 128 times

DEFAULT_SPEED           equ -4
MAX_SPEED               equ 999

MAX_PIXELS              equ STAR_COUNT

struc star
        .x:             resw 1          ; both already magnified
        .y:             resw 1
        .depth:         resw 1          ; before the first step
endstruc

        jmp     main

%include "lib/dos.inc"
%include "lib/keyboard.inc"
%include "lib/pixels.inc"
%include "lib/random.inc"
%include "lib/text.inc"
%include "lib/vga.inc"

        section .text

main:
        call    read_arguments
        call    scatter_stars
        mov     al, MODE_256_COLOURS
        call    set_mode
        call    set_greys
.step:
        call    fly
        call    list_stars
        call    show_pixels
        call    exit_on_key
        jmp     .step

; read_arguments: sets the speed and the seed, or fails.
;   Clobbers: AX, BX, CX, DX, SI
read_arguments:
        mov     ah, DOS_GET_TIME        ; the seed of Turbo Pascal's Randomize
        int     DOS
        mov     ax, cx
        call    set_seed

        call    command_line
        cmp     byte [si], 0
        je      .done
        call    read_speed
        call    skip_blanks
        cmp     byte [si], 0
        je      .done
        call    read_seed
        cmp     byte [si], 0
        je      .done
        mov     si, usage
        jmp     fail
.done:
        ret

; read_speed: sets the speed from an argument, or fails.
;   In, out:  SI = the cursor
;   Clobbers: AX, BX, CL, DX
read_speed:
        call    read_integer
        jc      .bad
        cmp     byte [si], ' '
        ja      .bad
        cmp     ax, MAX_SPEED
        jg      .bad
        cmp     ax, -MAX_SPEED
        jl      .bad
        mov     [speed], ax
        ret
.bad:
        mov     si, bad_speed
        jmp     fail

; read_seed: sets the seed from an argument, signed or unsigned, or fails.
;   In, out:  SI = the cursor
;   Clobbers: AX, BX, CX, DX
read_seed:
        call    read_sign
        mov     cl, al
        call    read_unsigned
        jc      .bad
        cmp     byte [si], ' '
        ja      .bad
        test    cl, cl
        jz      .good
        negate_long dx, ax
        test    dx, dx
        js      .good
        mov     cx, ax                  ; not negative: either -0, or too low
        or      cx, dx
        jnz     .bad
.good:
        call    set_seed
        ret
.bad:
        mov     si, bad_seed
        jmp     fail

; scatter_stars: gives every star a random place, but none on an axis.
;   Clobbers: AX, BX, CX, DX, SI, DI
scatter_stars:
        mov     si, stars
.next:
        mov     ax, FIELD_WIDTH
        call    random
        sub     ax, FIELD_WIDTH / 2
        mov     di, ax
        mov     ax, FIELD_HEIGHT
        call    random
        sub     ax, FIELD_HEIGHT / 2
        jz      .next
        test    di, di
        jz      .next

        ; Past +-255, x * 128 overflows and the star changes sides. It did in
        ; the original too.
        mov     cl, LENS_SHIFT
        shl     di, cl
        shl     ax, cl
        mov     [si + star.x], di
        mov     [si + star.y], ax
        mov     ax, FIELD_DEPTH
        call    random
        mov     [si + star.depth], ax

        add     si, star_size
        cmp     si, stars_end
        jb      .next
        ret

; set_greys: makes palette entries 0 to 63 a ramp from black to white.
;   Clobbers: AL, BX, CL, DX
set_greys:
        mov     cl, 0
.next:
        mov     al, cl
        mov     bl, cl
        mov     bh, cl
        call    set_palette_entry
        inc     cl
        cmp     cl, DAC_BRIGHTEST
        jbe     .next
        ret

; fly: takes one step. Moving the camera does for one number what moving the
; stars would do for a thousand.
;   Clobbers: AX, BX, DX
fly:
        mov     ax, [camera]
        sub     ax, [speed]
        add     ax, FIELD_DEPTH         ; keeps the dividend positive
        xor     dx, dx
        mov     bx, FIELD_DEPTH
        div     bx
        mov     [camera], dx
        ret

; list_stars: lists a pixel for each star in view, brighter when nearer.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
list_stars:
        mov     si, stars
        mov     cx, STAR_COUNT
.next:
        mov     bx, [si + star.depth]
        sub     bx, [camera]
        jg      .ahead
        add     bx, FIELD_DEPTH         ; what we have passed comes round again
.ahead:
        cmp     bx, VISIBLE_DEPTH
        jae     .skip

        ; The row must come first. An 8086 faults on a quotient of -32,768, which
        ; x gives at depth 1. At that depth every row is off the screen.
        mov     ax, [si + star.y]
        cwd
        idiv    bx
        add     ax, SCREEN_HEIGHT / 2
        jle     .skip
        cmp     ax, SCREEN_HEIGHT
        jae     .skip
        mov     bp, ax

        mov     ax, [si + star.x]
        cwd
        idiv    bx
        add     ax, SCREEN_WIDTH / 2
        jle     .skip
        cmp     ax, SCREEN_WIDTH
        jae     .skip

        mov     dx, bp
        mov     dh, [grey_at_depth + bx]
        call    list_pixel
.skip:
        add     si, star_size
        loop    .next
        ret

        section .data

speed:          dw DEFAULT_SPEED
camera:         dw 0                    ; its depth, 0 to FIELD_DEPTH - 1

grey_at_depth:
%assign depth 0
%rep VISIBLE_DEPTH
                db DAC_BRIGHTEST - depth / DEPTH_PER_GREY
%assign depth depth + 1
%endrep
%undef depth

usage:          db "usage: stars [SPEED [SEED]]", 0
bad_speed:      db "SPEED must be a whole number from -999 to 999", 0
bad_seed:       db "SEED must be a whole number that fits in 32 bits", 0

        section .bss

stars:          resb STAR_COUNT * star_size
stars_end:
