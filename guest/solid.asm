; solid.com MESH: a turning mesh, with lit and textured faces.
;
; The texture mapping that Sebastian Pawlak's article on vector dots describes.
;
; Real files wind their faces either way and leave surfaces open. So a face is
; lit on whichever side we see, and a depth buffer decides what is hidden.

        cpu     8086
        org     100h

%define KEEP_FACES

FRACTION_BITS           equ 6           ; in whole units the surface would quiver
MAX_TESTED_ROWS         equ 24          ; a taller face is quicker to draw than test

        jmp     main

%include "lib/boxmap.inc"
%include "lib/depth.inc"
%include "lib/facet.inc"
%include "lib/keyboard.inc"
%include "lib/light.inc"
%include "lib/load.inc"
%include "lib/outside.inc"
%include "lib/pages.inc"
%include "lib/polygon.inc"
%include "lib/smooth.inc"
%include "lib/sort.inc"
%include "lib/tiles.inc"
%include "lib/triangle.inc"
%include "lib/view.inc"
%include "lib/weld.inc"

; begin_bounds and widen_bounds: a rectangle around vertices on the screen.
;   In:       ES = the first vertex, or one more
;   Out:      BX = left, BP = right, SI = top, DI = bottom
;   Clobbers: AX
%macro begin_bounds 0
        mov     bx, [es:vertex.column]
        mov     bp, bx
        mov     si, [es:vertex.row]
        mov     di, si
%endmacro

%macro widen_bounds 0
        mov     ax, [es:vertex.column]
        at_most bx, ax
        at_least bp, ax
        mov     ax, [es:vertex.row]
        at_most si, ax
        at_least di, ax
%endmacro

        section .text

main:
        mov     dx, usage
        call    load_mesh
        call    prepare_faces
        call    allocate_depths
        call    paint_tiles
        call    set_paged_mode
        mov     si, tile_palette
        call    set_shades
.step:
        call    turn_one_degree
        call    project_mesh
        call    aim_lamp
        call    clear_page
        call    clear_mesh_depths
        call    draw_faces
        call    flip_pages
        call    exit_on_key
        jmp     .step

; prepare_faces: works out what the file does not say, or fails.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
prepare_faces:
        call    finish_faces
        call    weld_vertices
        cmp     word [format], obj_lines
        jne     .triangles
        call    recut_polygons
.triangles:
        call    measure_box
        mov     bp, [faces]
.face:
        mov     es, bp
        call    set_flat_normal
        call    map_face
        add     bp, FACE_PARAGRAPHS
        cmp     bp, [faces_end]
        jb      .face
        call    link_facets
        call    find_outsides
        call    smooth_normals
        call    release_facets
        ret

; clear_mesh_depths: empties the depth buffer where the mesh will be drawn.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
clear_mesh_depths:
        mov     dx, [vertices]
        mov     es, dx
        begin_bounds
.vertex:
        mov     es, dx
        widen_bounds
        inc     dx
        cmp     dx, [vertices_end]
        jb      .vertex
        call    bounds_to_pixels
        call    clear_depths
        ret

; bounds_to_pixels: the pixels whose centres are within bounds.
;   In, out:  BX = left, BP = right, SI = top, DI = bottom
;   Clobbers: CL
bounds_to_pixels:
        mov     cl, FRACTION_BITS
        round_up bx
        round_up si
        sar     bp, cl
        sar     di, cl
        ret

; draw_faces: draws every face that may show. Any order gives the picture, but
; from near to far the fewest pixels are painted only to be covered.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
draw_faces:
        mov     es, [faces]
.sort:
        call    side_in_view
        mov     ax, bp
        add     al, [es:face.outside]
        jz      .next                   ; we would see it from inside
        call    face_distance
        mov     bl, al
        call    sort_in
.next:
        mov     ax, es
        add     ax, FACE_PARAGRAPHS
        mov     es, ax
        cmp     ax, [faces_end]
        jb      .sort
.draw:
        call    sort_out
        jc      .done
        call    face_is_covered
        jc      .draw
        call    draw_face
        jmp     .draw
.done:
        ret

; face_distance: how far away the middle of a face is.
;   In:       ES = the face
;   Out:      AL = 0 for the nearest to 255 for the farthest
;   Clobbers: AH, CL, DX
face_distance:
        push    ds
        mov     ds, [es:face.a + corner.vertex]
        mov     ax, [vertex.nearness]
        mov     ds, [es:face.b + corner.vertex]
        add     ax, [vertex.nearness]
        mov     ds, [es:face.c + corner.vertex]
        add     ax, [vertex.nearness]
        pop     ds
        mov     dx, 10000h / 3
        imul    dx
        mov     ax, dx
        call    nearness_as_byte
        not     al
        ret

; face_is_covered: a quick test that finds most small hidden faces. It takes the
; rectangle around the face to be as near as its nearest corner.
;   In:       ES = the face
;   Out:      carry set if it is sure to be hidden
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
face_is_covered:
        push    es
        push    word [es:face.c + corner.vertex]
        push    word [es:face.b + corner.vertex]
        mov     es, [es:face.a + corner.vertex]
        begin_bounds
        mov     dx, [es:vertex.nearness]
%rep 2
        pop     es
        widen_bounds
        at_least dx, [es:vertex.nearness]
%endrep
        call    bounds_to_pixels
        lea     ax, [si + MAX_TESTED_ROWS]
        cmp     di, ax
        clc
        jge     .done
        mov     cx, dx
        call    depth_of
        call    is_covered
.done:
        pop     es
        ret

; depth_of: a nearness as the depth buffer holds it.
;   In:       CX = the nearness
;   Out:      AX = the depth
;   Clobbers: CX, DX
depth_of:
        neg     cx
        add     cx, EYE_DISTANCE * UNIT
        mov     dx, DEPTH_SCALE * UNIT >> 16
        xor     ax, ax
        div     cx
        ret

; draw_face: draws one face.
;   In:       ES = the face
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
draw_face:
        call    side_in_view
        mov     si, face.a
        mov     di, points
.corner:
        call    set_point
        add     di, point_size
        add     si, corner_size
        cmp     si, face.c
        jbe     .corner
        mov     si, points
        mov     bx, points + point_size
        mov     di, points + 2 * point_size
        call    draw_triangle
        ret

; side_in_view: tells which side of a face we see, by the way that its corners go
; round on the screen.
;   In:       ES = the face
;   Out:      BP = 1 for the side of its normal, -1 for the other
;   Clobbers: AX, BX, CX, DX, SI, DI
side_in_view:
        push    ds
        mov     ds, [es:face.b + corner.vertex]
        mov     si, [vertex.column]
        mov     di, [vertex.row]
        mov     ds, [es:face.c + corner.vertex]
        mov     ax, [vertex.column]
        mov     bp, [vertex.row]
        mov     ds, [es:face.a + corner.vertex]
        sub     si, [vertex.column]
        sub     di, [vertex.row]
        sub     ax, [vertex.column]
        sub     bp, [vertex.row]
        pop     ds
        cross_term si, bp, ax, di
        mov     bp, 1
        jns     .done
        neg     bp
.done:
        ret

; set_point: gathers what draw_triangle needs to know of a corner.
;   In:       ES:SI = the corner, DI = the point to fill, BP = the side in view
;   Clobbers: AX, BX, CX, DX
set_point:
        mov     ax, [es:si + corner.u]
        mov     [di + point.u], ax
        mov     ax, [es:si + corner.v]
        mov     [di + point.v], ax
        push    es
        mov     es, [es:si + corner.vertex]
        mov     ax, [es:vertex.column]
        mov     [di + point.column], ax
        mov     ax, [es:vertex.row]
        mov     [di + point.row], ax
        mov     bx, [es:vertex.nearness]
        pop     es

        mov     cx, bx
        call    depth_of
        mov     [di + point.depth], ax
        mov     ax, bx
        call    light_at
        mov     [di + point.light], ax
        ret

        section .data

usage:          db "usage: solid MESH.asc|MESH.obj", 0

        section .bss

points:         resb 3 * point_size
