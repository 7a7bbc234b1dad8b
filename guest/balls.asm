; balls.com MESH: a turning mesh, with a shaded ball at each vertex.
;
; The vector balls that Sebastian Pawlak's article on vector dots describes.
;
; Nearer balls are larger and brighter. They are drawn last, so they cover the
; farther ones: the painter's algorithm.

        cpu     8086
        org     100h

FRACTION_BITS           equ 0

SIZE_COUNT              equ 64
UNITS_PER_SIZE          equ 256 / SIZE_COUNT
COLOUR_COUNT            equ 8

; Vertices spread over a surface are about 1 / sqrt(count) apart.
CROWDED_RADIUS          equ 135         ; in units, before dividing by that root
LARGEST_RADIUS          equ 21

FARTHEST_BRIGHTNESS     equ 150         ; of 256
BRIGHTNESS_PER_SIZE     equ 2

        jmp     main

%include "lib/ball.inc"
%include "lib/clamp.inc"
%include "lib/keyboard.inc"
%include "lib/load.inc"
%include "lib/pages.inc"
%include "lib/palette.inc"
%include "lib/root.inc"
%include "lib/sort.inc"
%include "lib/view.inc"

vertex.colour           equ vertex.spare

        section .text

main:
        mov     dx, usage
        call    load_mesh
        call    paint_sizes
        call    choose_colours
        call    set_paged_mode
        mov     si, palette
        call    set_shades
.step:
        call    turn_one_degree
        call    project_mesh
        call    clear_page
        call    draw_balls
        call    flip_pages
        call    exit_on_key
        jmp     .step

; draw_balls: draws every vertex's ball, from far to near.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
draw_balls:
        mov     bp, [vertices]
.sort:
        mov     es, bp
        mov     ax, [es:vertex.nearness]
        call    nearness_as_byte
        mov     bl, al
        call    sort_in
        inc     bp
        cmp     bp, [vertices_end]
        jb      .sort
.draw:
        call    sort_out
        jc      .done
        mov     ax, [es:vertex.nearness]
        call    nearness_as_byte
        mov     cl, UNITS_PER_SIZE
        div     cl
        cbw
        mov     si, ax
        shl     si, 1
        mov     bx, [es:vertex.column]
        mov     dx, [es:vertex.row]
        mov     al, [es:vertex.colour]
        mov     es, [sprites + si]
        call    draw_ball
        jmp     .draw
.done:
        ret

; paint_sizes: paints the ball as it looks at each distance.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
paint_sizes:
        call    prepare_balls
        call    choose_radius
        xor     bx, bx                  ; the size, from the farthest
.next:
        push    ax
        push    bx
        mov     dx, FOCAL_LENGTH        ; the perspective that `project` uses
        mul     dx
        xchg    ax, bx
        mov     cl, UNITS_PER_SIZE
        mul     cl
        mov     cx, EYE_DISTANCE + 128 - UNITS_PER_SIZE / 2
        sub     cx, ax
        mov     ax, bx
        div     cx
        at_least ax, PIXEL
        pop     bx
        push    bx
        mov     dx, FARTHEST_BRIGHTNESS
%rep BRIGHTNESS_PER_SIZE
        add     dx, bx
%endrep
        call    paint_ball
        pop     bx
        mov     si, bx
        mov     [sprites + bx + si], es
        pop     ax
        inc     bx
        cmp     bx, SIZE_COUNT
        jb      .next
        ret

; choose_radius: the more vertices, the smaller their balls.
;   Out:      AX = the radius in the mesh's units, with RADIUS_BITS of fraction
;   Clobbers: BX, CX, DX
choose_radius:
        mov     ax, [vertex_count]
        xor     dx, dx
        call    square_root
        mov     bx, ax
        mov     ax, CROWDED_RADIUS << RADIUS_BITS
        xor     dx, dx
        div     bx
        at_most ax, LARGEST_RADIUS << RADIUS_BITS
        ret

; choose_colours: spreads the colours over the mesh in bands of equal width.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
choose_colours:
        mov     si, 7FFFh               ; the lowest slant
        mov     di, -7FFFh              ; the highest
        mov     bp, [vertices]
.measure:
        call    slant
        at_most si, ax
        at_least di, ax
        inc     bp
        cmp     bp, [vertices_end]
        jb      .measure

        sub     di, si
        inc     di
        mov     bp, [vertices]
.colour:
        call    slant
        sub     ax, si
        mov     dx, COLOUR_COUNT
        mul     dx
        div     di
        mov     ah, BALL_SHADES
        mul     ah
        mov     [es:vertex.colour], al
        inc     bp
        cmp     bp, [vertices_end]
        jb      .colour
        ret

; slant: x + 2 y + 4 z, a direction in which no two corners of a cube are level.
;   In:       BP = the vertex
;   Out:      AX = how far along it the vertex lies, ES = the vertex
slant:
        mov     es, bp
        mov     ax, [es:vertex.z]
        shl     ax, 1
        add     ax, [es:vertex.y]
        shl     ax, 1
        add     ax, [es:vertex.x]
        ret

        section .data

; ball_shades RED, GREEN, BLUE: BALL_SHADES entries, from black through a bluish
; shadow and the colour itself to the white of the glint.
%macro ball_shades 3
        shade    1, 0, 0, 0
        shade    8, (%1) / 4 + 1, (%2) / 5 + 1, (%3) / 4 + 5
        shade   14, %1, %2, %3
        shade    9, 63, 63, 63
%endmacro

palette:
        ball_shades 63, 50,  8          ; gold
        ball_shades 63, 33,  6          ; orange
        ball_shades 63, 14, 14          ; red
        ball_shades 60, 12, 40          ; pink
        ball_shades 40, 17, 63          ; violet
        ball_shades 14, 27, 63          ; blue
        ball_shades  6, 46, 63          ; sky
        ball_shades  8, 58, 42          ; mint
        end_of_shades

usage:          db "usage: balls MESH.asc|MESH.obj", 0

        section .bss

sprites:        resw SIZE_COUNT
