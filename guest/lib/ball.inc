; Shaded balls. Working out the light is slow, so every size is painted once, as
; a sprite, and only copied from then on.
;
; A sprite is a square with an odd side, stored column by column. Its bytes are
; shades from 1 to BALL_SHADES - 1, and 0 where the background shows. Those on
; the outline have RIM added.

%ifndef BALL_INC
%define BALL_INC

%include "lib/clamp.inc"
%include "lib/memory.inc"
%include "lib/pages.inc"
%include "lib/root.inc"

BALL_SHADES             equ 32
RIM                     equ 80h
RADIUS_BITS             equ 4           ; a radius counts in 1/16 pixel
PIXEL                   equ 1 << RADIUS_BITS

; Directions have length ONE. Here x runs right, y down and z to the viewer.
ONE                     equ 128
LAMP_X                  equ -52
LAMP_Y                  equ -64
LAMP_Z                  equ 98
GLINT_X                 equ -36         ; where the ball mirrors the lamp
GLINT_Y                 equ -44

; Light counts in 1/8 shade.
AMBIENT_LIGHT           equ 44
DIFFUSE_LIGHT           equ 140
GLINT_LIGHT             equ 80
GLINT_SIZE              equ 48

HEIGHT_STEP_BITS        equ 6           ; `heights` has every 64th squared offset
HEIGHT_COUNT            equ ONE * ONE >> HEIGHT_STEP_BITS

struc sprite
        .reach:         resw 1          ; pixels on each side of the middle one
        .shades:
endstruc

        section .text

; prepare_balls: tables how high a ball bulges at each distance from its middle.
; Call it before paint_ball.
;   Clobbers: AX, BX, CX, DX, SI, DI
prepare_balls:
        xor     di, di
        mov     si, ONE * ONE
.next:
        mov     ax, si
        xor     dx, dx
        call    square_root
        mov     [heights + di], al
        inc     di
        sub     si, 1 << HEIGHT_STEP_BITS
        jnz     .next
        ret

; paint_ball: makes a sprite, or fails for lack of memory.
;   In:       AX = the radius, from PIXEL up; DX = the brightness, 256 for full
;   Out:      ES = the sprite
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
paint_ball:
        mov     [ball_radius], ax
        mov     [ball_brightness], dx
        add     ax, PIXEL / 2
        mov     cl, RADIUS_BITS
        shr     ax, cl
        mov     bx, ax
        shl     ax, cl
        mov     [ball_edge], ax

        lea     ax, [bx + 1]
        add     ax, bx                  ; the side
        mul     ax
        add     ax, sprite.shades + PARAGRAPH - 1
        mov     cl, 4
        shr     ax, cl
        call    allocate
        mov     es, ax
        mov     [es:sprite.reach], bx

        mov     di, sprite.shades
        mov     si, [ball_edge]
        neg     si
.column:
        mov     bp, [ball_edge]
        neg     bp
.pixel:
        call    ball_shade
        stosb
        add     bp, PIXEL
        cmp     bp, [ball_edge]
        jle     .pixel
        add     si, PIXEL
        cmp     si, [ball_edge]
        jle     .column
        ret

; ball_shade: one pixel of the ball being painted. A pixel that the outline cuts
; is dimmed to the part of it that is inside, which hides the stairs and lets a
; ball grow by less than a pixel.
;   In:       SI = x, BP = y, from the middle, in the radius's units
;   Out:      AL = the sprite's byte
;   Clobbers: AH, BX, CX, DX
ball_shade:
        ; Near the outline, radius - distance = (radius^2 - distance^2) / 2 radius.
        mov     ax, si
        imul    ax
        mov     bx, ax
        mov     cx, dx
        mov     ax, bp
        imul    ax
        add     bx, ax
        adc     cx, dx
        mov     ax, [ball_radius]
        mul     ax
        sub     ax, bx
        sbb     dx, cx
        idiv    word [ball_radius]
        sar     ax, 1
        add     ax, PIXEL / 2           ; how much of the pixel is inside
        cmp     ax, PIXEL / 4
        jl      .outside
        mov     bx, RIM
        cmp     ax, PIXEL * 3 / 4
        jb      .covered
        xor     bx, bx
        at_most ax, PIXEL
.covered:
        push    bx
        mul     word [ball_brightness]
        push    ax
        call    ball_light
        pop     dx
        mul     dx
        shl     ax, 1                   ; 3 + 4 + 8 bits of fraction make 16
        rcl     dx, 1
        at_least dx, 1
        at_most dx, BALL_SHADES - 1
        pop     ax
        add     al, dl
        ret
.outside:
        mov     al, 0
        ret

; ball_light: the light at a point of the ball. On a sphere the surface faces
; straight away from the centre, so the point is its own normal.
;   In:       SI = x, BP = y, from the middle, in the radius's units
;   Out:      AX = the light
;   Clobbers: BX, CX, DX
ball_light:
        push    si
        push    bp
        mov     ax, ONE
        imul    si
        idiv    word [ball_radius]
        mov     si, ax
        mov     ax, ONE
        imul    bp
        idiv    word [ball_radius]
        mov     bp, ax

        call    squared_length
        mov     cl, HEIGHT_STEP_BITS
        shr     bx, cl
        xor     ax, ax
        cmp     bx, HEIGHT_COUNT
        jae     .height_known
        mov     al, [heights + bx]
.height_known:
        mov     dx, LAMP_Z              ; the dot product of normal and lamp
        imul    dx
        mov     cx, ax
        mov     ax, LAMP_X
        imul    si
        add     cx, ax
        mov     ax, LAMP_Y
        imul    bp
        add     ax, cx
        at_least ax, 0
        mov     dx, DIFFUSE_LIGHT * (10000h / (ONE * ONE))
        mul     dx
        mov     cx, dx
        add     cx, AMBIENT_LIGHT

        sub     si, GLINT_X
        sub     bp, GLINT_Y
        call    squared_length
        mov     ax, GLINT_SIZE * GLINT_SIZE
        sub     ax, bx
        jbe     .done
        mul     ax                      ; squared, so that it fades out softly
        mov     bx, GLINT_SIZE * GLINT_SIZE * GLINT_SIZE * GLINT_SIZE / (GLINT_LIGHT * 2)
        div     bx
        shr     ax, 1
        add     cx, ax
.done:
        mov     ax, cx
        pop     bp
        pop     si
        ret

; squared_length: x * x + y * y, or 65,535 if that is more.
;   In:       SI = x, BP = y, each within +-255
;   Out:      BX = the sum
;   Clobbers: AX, DX
squared_length:
        mov     ax, si
        imul    ax
        mov     bx, ax
        mov     ax, bp
        imul    ax
        add     bx, ax
        sbb     ax, ax
        or      bx, ax
        ret

; draw_ball: copies a sprite to the hidden page, as far as it is on the screen.
;   In:       ES = the sprite; BX = x and DX = y of its middle;
;             AL = the palette entry of its shade 0
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
draw_ball:
        mov     [ball_colour], al
        mov     [ball_sprite], es
        mov     ax, [es:sprite.reach]
        sub     bx, ax                  ; the left column
        sub     dx, ax                  ; the top row
        shl     ax, 1
        inc     ax
        mov     [ball_side], ax
        mov     bp, sprite.shades

        mov     cx, dx
        add     cx, ax                  ; the row below the last
        at_most cx, SCREEN_HEIGHT
        test    dx, dx
        jns     .top_clipped
        sub     bp, dx
        xor     dx, dx
.top_clipped:
        sub     cx, dx
        jle     .done
        mov     [ball_top], dl
        mov     [ball_rows], cx

        add     ax, bx
        mov     [ball_right], ax
        mov     es, [hidden_page]
.column:
        cmp     bx, SCREEN_WIDTH        ; unsigned, so negative is outside too
        jae     .next_column
        call    draw_ball_column
.next_column:
        add     bp, [ball_side]
        inc     bx
        cmp     bx, [ball_right]
        jl      .column
.done:
        ret

; draw_ball_column: copies one column of the ball being drawn.
;   In:       BX = x, BP = its first shade's offset in the sprite, ES = the page
;   Clobbers: AX, CX, DX, SI, DI
draw_ball_column:
        mov     al, [ball_top]
        call    select_readable_pixel
        mov     si, bp
        mov     cx, [ball_rows]
        mov     ah, [ball_colour]
        push    ds
        mov     ds, [ball_sprite]
.pixel:
        lodsb
        test    al, al
        jz      .next
        js      .rim
.draw:
        add     al, ah
        mov     [es:di], al
.next:
        add     di, ROW_BYTES
        loop    .pixel
        pop     ds
        ret
.rim:
        sub     al, RIM                 ; it was dimmed to blend with black, and
        mov     dl, [es:di]             ; would be a dark speck on a brighter ball
        and     dl, BALL_SHADES - 1
        cmp     al, dl
        ja      .draw
        jmp     .next

        section .bss

heights:        resb HEIGHT_COUNT

ball_radius:    resw 1                  ; of the ball being painted
ball_brightness: resw 1
ball_edge:      resw 1

ball_sprite:    resw 1                  ; of the ball being drawn
ball_side:      resw 1
ball_right:     resw 1
ball_rows:      resw 1
ball_top:       resb 1
ball_colour:    resb 1

%endif
