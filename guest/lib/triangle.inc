; Textured, lit triangles: which pixels they cover. lib/span.inc colours them.
;
;                 middle            A triangle is drawn column by column, between
;                  /|`-.            its long edge and one of the two short ones.
;                 / |   `-.         Two fractions tell where a pixel is: how far
;           left /__|______`. right `along` the long edge, and how far `across`
;                  foot             from it, where foot to middle is 1.
;
; Depth, U, V and light all change evenly with both, so each is
;
;       at left + along * (right - left) + across * (middle - foot)
;
; There are no cracks. Corners keep their fractions of a pixel, neighbours work
; out a shared edge with the same numbers, and a pixel belongs to the triangle
; that holds its centre. One that is right on an edge goes below it.

%ifndef TRIANGLE_INC
%define TRIANGLE_INC

%include "lib/clamp.inc"
%include "lib/depth.inc"
%include "lib/slope.inc"
%include "lib/span.inc"

; round_up REGISTER: the first whole pixel at or after a place.
;   In:       CL = FRACTION_BITS
%macro round_up 1
        add     %1, UNIT - 1
        sar     %1, cl
%endmacro

struc edge
        .column:        resw 1          ; of its left end
        .row:           resw 1
        .width:         resw 1
        .drop:          resw 1
endstruc

; edge_row EDGE: where an edge crosses a column.
;   In:       SI = the column, in 1 / UNIT
;   Out:      AX = the row, in 1 / UNIT
;   Clobbers: DX
%macro edge_row 1
        mov     ax, si
        sub     ax, [%1 + edge.column]
        imul    word [%1 + edge.drop]
        idiv    word [%1 + edge.width]
        add     ax, [%1 + edge.row]
%endmacro

        section .text

; draw_triangle: draws on the hidden page what is on the screen and not hidden.
;   In:       SI, BX, DI = three points, less than 512 pixels apart
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
draw_triangle:
        call    order_points
        mov     cl, FRACTION_BITS
        mov     ax, [si + point.column]
        mov     dx, [di + point.column]
        round_up ax
        round_up dx
        cmp     ax, dx
        je      .done                   ; it falls between two columns
        mov     [left], si
        mov     [middle], bx
        mov     [right], di
        mov     bp, long_edge
        call    set_edge
        call    measure_triangle

        mov     si, [left]
        mov     di, [middle]
        call    draw_half
        mov     si, [middle]
        mov     di, [right]
        call    draw_half
.done:
        ret

; order_points: sorts three points by column.
;   In:       SI, BX, DI = the points
;   Out:      SI = left, BX = middle, DI = right
;   Clobbers: AX
order_points:
        mov     ax, [si + point.column]
        cmp     ax, [bx + point.column]
        jle     .first_two
        xchg    si, bx
.first_two:
        mov     ax, [bx + point.column]
        cmp     ax, [di + point.column]
        jle     .done
        xchg    bx, di
        mov     ax, [si + point.column]
        cmp     ax, [bx + point.column]
        jle     .done
        xchg    si, bx
.done:
        ret

; set_edge: describes the edge between two points.
;   In:       SI = the left one, DI = the right one, BP = the edge to fill
;   Clobbers: AX, DX
set_edge:
        mov     ax, [si + point.column]
        mov     dx, [di + point.column]
        sub     dx, ax
        mov     [bp + edge.column], ax
        mov     [bp + edge.width], dx
        mov     ax, [si + point.row]
        mov     dx, [di + point.row]
        sub     dx, ax
        mov     [bp + edge.row], ax
        mov     [bp + edge.drop], dx
        ret

; measure_triangle: finds the foot and the height, and prepares the depth.
;   In:       BX = the middle point
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
measure_triangle:
        mov     si, [bx + point.column]
        mov     ax, si
        sub     ax, [long_edge + edge.column]
        mov     dx, WHOLE
        mul     dx
        div     word [long_edge + edge.width]
        mov     [foot], ax

        edge_row long_edge
        mov     dx, [bx + point.row]
        mov     word [downwards], UNIT
        sub     dx, ax
        jns     .measured
        neg     dx
        neg     word [downwards]
.measured:
        add     dx, 2                   ; both edges' rows may be rounded outwards
        at_least dx, UNIT               ; keeps the steps of a sliver in bounds
        mov     [height], dx
        call    prepare_depth
        ret

; draw_half: draws the columns between the long edge and a short one.
;   In:       SI and DI = the short edge's left and right points
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
draw_half:
        mov     cl, FRACTION_BITS
        mov     bx, [si + point.column]
        mov     ax, [di + point.column]
        round_up bx
        round_up ax
        at_least bx, 0
        at_most ax, SCREEN_WIDTH
        cmp     bx, ax
        jge     .done
        mov     [end_column], ax
        mov     bp, short_edge
        call    set_edge
        call    depth_column
.column:
        mov     cl, FRACTION_BITS
        mov     si, bx
        shl     si, cl
        edge_row short_edge
        mov     di, ax
        edge_row long_edge
        mov     [long_row], ax
        cmp     di, ax
        jle     .ordered
        xchg    di, ax
.ordered:
        round_up di
        round_up ax
        at_least di, 0
        at_most ax, SCREEN_HEIGHT
        cmp     di, ax
        jge     .next_column

        mov     [span_column], bx
        mov     [span_end], ax
        sub     si, [long_edge + edge.column]
        mov     ax, WHOLE
        mul     si
        div     word [long_edge + edge.width]
        mov     [span_along], ax
        call    draw_span
        mov     bx, [span_column]
.next_column:
        mov     ax, es
        add     ax, COLUMN_PARAGRAPHS
        mov     es, ax
        inc     bx
        cmp     bx, [end_column]
        jl      .column
.done:
        ret

        section .bss

long_edge:      resb edge_size
short_edge:     resb edge_size
end_column:     resw 1

%endif
