; Draws a triangle, two lines and a ball around (X, Y), which the test defines.

        cpu     8086
        org     100h

%define KEEP_FACES

FRACTION_BITS           equ 6

        jmp     main

%include "lib/ball.inc"
%include "lib/line.inc"
%include "lib/tiles.inc"
%include "lib/triangle.inc"

; line_through DX, DY: draws from that far before the middle to as far after it.
%macro line_through 2
        mov     word [line_from + tip.x], X - %1
        mov     word [line_from + tip.y], Y - %2
        mov     word [line_from + tip.brightness], 127
        mov     word [line_to + tip.x], X + %1
        mov     word [line_to + tip.y], Y + %2
        mov     word [line_to + tip.brightness], 60
        call    draw_line
%endmacro

        section .text

main:
        call    allocate_depths
        call    paint_tiles
        call    prepare_balls
        call    set_paged_mode
        mov     si, tile_palette
        call    set_shades
        call    clear_page

        mov     bx, X - 50
        mov     bp, X + 50
        mov     si, Y - 50
        mov     di, Y + 50
        call    clear_depths
        mov     si, points
        mov     bx, points + point_size
        mov     di, points + 2 * point_size
        call    draw_triangle

        line_through 90, 70
        line_through -60, 80

        mov     ax, 24 * PIXEL
        mov     dx, 256
        call    paint_ball
        mov     bx, X
        mov     dx, Y
        mov     al, BALL_SHADES
        call    draw_ball

        call    flip_pages
.idle:
        hlt
        jmp     .idle

        section .data

points:         dw (X - 48) * UNIT, (Y - 35) * UNIT, 40000, 0, 0, 200
                dw (X + 49) * UNIT, (Y - 20) * UNIT, 45000, 500, 0, 300
                dw (X - 10) * UNIT, (Y + 47) * UNIT, 50000, 0, 500, 400
